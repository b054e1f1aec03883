use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use ttft_sample::{Field, Label, Number, Sample, SampleId};
use ttft_transfer::{DateOrder, DecimalMark, Format, Spelling, read, read_time};

const ID: &str = "0f8fad5bd9cb469fa16570867728950e";

fn rows(file: impl AsRef<[u8]>, spelling: Spelling) -> Vec<Result<Value, String>> {
    let unknown = &mut Default::default();
    let rows = read(file.as_ref(), spelling, unknown).unwrap().map(Result::unwrap);
    rows.map(|row| {
        row.sample
            .map(|sample| json!(sample))
            .map_err(|invalid| format!("line {}: {invalid}", row.line))
    })
    .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_sample_comes_back_whole_and_no_cell_is_a_formula(
        id: u128,
        text in r#"[-=+@'";, \\aé字]{0,8}"#,
        tenths in 0..864_000_000_u32,
        rate in 0.0..1e4_f64,
    ) {
        let mut sample = Sample::new(SampleId(id), "2026-12-01T09:30:00.120Z".parse().unwrap());
        sample[Label::Outcome] = Some("ok".into());
        sample[Number::TtftMs] = Some(f64::from(tenths) / 10.0);
        sample[Number::TokensPerS] = Some(rate);
        sample.set(Field::Label(Label::Model), json!(text)).unwrap();
        sample[Label::Status] = Some("200".into());
        sample[Label::Finish] = Some("length".into());
        sample.set(Field::Tags, json!({ "note": text })).unwrap();

        for format in [Format::Csv, Format::JsonLines] {
            let file = [format.header(false), format.rows(&[sample.clone()], false)].concat();
            prop_assert_eq!(rows(file, Spelling::default()), [Ok(json!(sample))]);
        }
        let file = Format::Csv.rows(&[sample], false);
        for delimiter in *b",;" {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(&file[..]);
            for cell in &reader.records().next().unwrap().unwrap() {
                prop_assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
            }
        }
    }
}

#[test]
fn a_file_that_a_spreadsheet_saved_reads_like_the_clean_one() {
    let clean = format!(
        "id,time,outcome,ttft_ms,input_tokens,hidden\n{ID},2026-12-13T09:30:00Z,ok,1412.3,2048,true\n"
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [Vec<u8>; 5] = [
        format!("\u{feff}sep=;\r\nLatency, December\r\n;;\r\nID;Time;Outcome;TTFT ms;Input tokens;Hidden;\r\n;;;\r\n{ID};13.12.2026 09:30;OK;1.412,3;2.048;WAHR;\r\n").into(),
        format!("hidden,note,input_tokens,ttft_ms,outcome,time,id\rTRUE,x,\"2,048\",\"1,412.3\", ok ,12/13/26 9:30 AM,{}", ID.to_uppercase()).into(),
        format!("{clean}\n{}\n", clean.lines().next().unwrap()).into(),
        format!("\n{{\"id\":\"{ID}\",\"time\":1797154200,\"outcome\":\"ok\",\"ttft_ms\":1412.3,\"input_tokens\":2048,\"hidden\":true}}\r\n\r\n").into(),
        utf16,
    ];
    let expected = rows(&clean, Spelling::default());
    assert_eq!(expected[0].as_ref().unwrap()["ttft_ms"], 1412.3);
    for file in saved {
        assert_eq!(
            rows(&file, Spelling::default()),
            expected,
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn what_is_ambiguous_is_refused_until_it_is_settled() {
    let file = format!(
        "id;time;outcome;ttft_ms\r\n{ID};01/02/2026;ok;\r\n\r\n{ID};2026-02-01;ok;1.234\r\n"
    );
    let refusals: Vec<_> =
        rows(&file, Spelling::default()).into_iter().map(Result::unwrap_err).collect();
    assert!(
        refusals[0]
            .starts_with(r#"line 2: time "01/02/2026" could start with the day or the month"#)
    );
    assert!(refusals[1].starts_with(r#"line 4: ttft_ms "1.234" could be 1.234 or 1234"#));

    let settled = rows(
        &file,
        Spelling { date_order: Some(DateOrder::DayFirst), decimal_mark: Some(DecimalMark::Comma) },
    );
    assert_eq!(settled[0].as_ref().unwrap()["time"], "2026-02-01T00:00:00.000Z");
    assert_eq!(settled[1].as_ref().unwrap()["ttft_ms"], 1234.0);
}

#[test]
fn a_time_is_read_in_its_usual_spellings() {
    for typed in [
        "2026-12-13T14:30:00Z",
        "2026-12-13 15:30:00+01",
        "2026-12-13T14:30",
        "2026/12/13 14:30:00.000 UTC",
        "13/12/2026, 14:30",
        "13.12.26 14:30",
        "13-Dec-2026 2:30 pm",
        "December 13, 2026 09:30 -05:00",
        "1797172200000",
    ] {
        assert_eq!(
            read_time("time", typed, None).map(|time| time.to_string()).as_deref(),
            Ok("2026-12-13T14:30:00Z"),
            "{typed}"
        );
    }
    for typed in ["", "46369.6", "2026-13-13", "13.12.202614:30", "1969-01-01"] {
        assert!(read_time("time", typed, None).is_err(), "{typed}");
    }
}

#[test]
fn a_file_that_is_not_samples_is_refused_early() {
    let failure = |file: &mut dyn std::io::Read| {
        read(file, Spelling::default(), &mut Default::default()).err().unwrap().to_string()
    };
    assert!(
        failure(&mut &b"name,age\nA,3\n"[..])
            .contains("no header row with the columns id, time and outcome")
    );
    assert!(failure(&mut &b"id,time,outcome,Model,model\n"[..]).contains("the column model twice"));
    assert_eq!(failure(&mut std::io::repeat(b'a')), "line 1 is longer than 65536 bytes");
    let latin1 =
        [format!("id,time,outcome,city\n{ID},2026-12-01,ok,K").as_bytes(), b"\xf6ln"].concat();
    assert_eq!(
        rows(latin1, Spelling::default()),
        [Err("line 2: the text is not UTF-8; save the file as UTF-8".into())]
    );
}

#[test]
fn no_part_of_a_row_with_a_line_break_in_a_cell_is_taken() {
    let file = format!("id,time,outcome,city,ttft_ms\n{ID},2026-12-01,ok,\"New\nYork\",5\n");
    assert!(
        rows(file, Spelling::default())
            .iter()
            .all(|row| row.as_ref().is_err_and(|reason| reason.contains("line break")))
    );
}

#[test]
fn a_status_that_was_saved_as_a_decimal_is_the_same_status() {
    let file = format!("id,time,outcome,status,release\n{ID},2026-12-13,error,429.0,2.0\n");
    let sample = rows(file, Spelling::default()).remove(0).unwrap();
    assert_eq!([&sample["status"], &sample["release"]], ["429", "2.0"]);
}

#[test]
fn a_column_is_read_named_or_refused_and_never_dropped_in_silence() {
    let try_reading = |file: String| {
        let mut unknown = ttft_transfer::UnknownColumns::default();
        let rows = read(file.as_bytes(), Spelling::default(), &mut unknown)
            .map_err(|it| it.to_string())?;
        let first = Vec::from_iter(rows).remove(0).unwrap().sample.unwrap();
        Ok::<_, String>((first[Number::TtftMs], unknown.names()))
    };
    let csv = |heading| {
        try_reading(format!("id,time,outcome,simulated,,{heading}\n{ID},2026-12-01,ok,,,5"))
    };
    for heading in ["TTFT (ms)", "ttft [ms]", "TTFT.ms"] {
        assert_eq!(csv(heading), Ok((Some(5.0), Vec::new())));
    }
    assert_eq!(csv("My notes"), Ok((None, vec!["My notes".into()])));
    for heading in ["TTFT (s)", "TTFT (µs)", "TTFT"] {
        assert!(csv(heading).unwrap_err().contains(&format!("{heading:?} looks like ttft_ms")));
    }
    let line =
        json!({"id": ID, "time": "2026-12-01", "outcome": "ok", "ttftMs": 5, "simulated": true});
    assert_eq!(try_reading(line.to_string()), Ok((None, vec!["ttftMs".into()])));
}

#[test]
fn a_file_of_another_kind_is_told_what_it_is() {
    for (file, kind) in [
        (&b"\x1f\x8b\x08\x00"[..], "gzip"),
        (b"PK\x03\x04", "workbook"),
        (b"\xef\xbb\xbf[\n  {\n", "JSON array"),
        (b"[]", "JSON array"),
    ] {
        let error =
            read(file, Spelling::default(), &mut Default::default()).err().unwrap().to_string();
        assert!(error.contains(kind), "{error}");
    }
    assert_eq!(
        rows(format!("[draft]\nid,time,outcome\n{ID},2026-12-01,ok"), Spelling::default()).len(),
        1
    );
}

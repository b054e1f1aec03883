use std::collections::HashSet;

use ttft_sample::{Number, SampleId};

use super::*;

fn problem(ending: &str, file: &[u8]) -> String {
    parse(file, ending).unwrap_err().0
}

#[test]
fn every_way_of_saving_the_same_prompts_reads_alike() {
    let expected = [from_user("Grüß dich, Welt"), from_user("[1] Why?")];
    for (ending, file) in [
        ("txt", "Grüß dich, Welt\n[1] Why?"),
        ("", "\u{feff}Prompts\r\n\r\n Grüß dich, Welt \r\n\t\r\n[1] Why?\r\n"),
        ("txt", "Grüß dich, Welt\r[1] Why?\r"),
        ("jsonl", "\"Grüß dich, Welt\"\n\n{\"id\": 2, \"Prompt\": \"[1] Why?\"}\n"),
        (
            "txt",
            r#"[ "Grüß dich, Welt", {"messages": [{"role": "user", "content": "[1] Why?"}]} ]"#,
        ),
        ("json", r#"{"prompts": ["Grüß dich, Welt", "[1] Why?"]}"#),
        ("csv", "prompt\n\"Grüß dich, Welt\"\n[1] Why?\n"),
        ("csv", "```csv\nprompt\nGrüß dich, Welt\n[1] Why?\n```\n"),
        ("csv", "Prompts\n\nid,prompt\n1,\"Grüß dich, Welt\"\n,\n2,[1] Why?,,\n"),
        ("csv", "sep=;\nOur prompts;\nid; PROMPT \n1;Grüß dich, Welt\n2;[1] Why?\n"),
        ("tsv", "prompt\tid\nGrüß dich, Welt\t1\nprompt\tid\n[1] Why?\t2\n"),
    ] {
        assert_eq!(parse(file.as_bytes(), ending).unwrap(), expected, "{file}");
        let marked = format!("\u{feff}{}", file.trim_start_matches('\u{feff}'));
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(parse(&wide, ending).unwrap(), expected, "{file}");
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    assert!(problem("txt", b" \n").contains("no prompts"));
    assert!(problem("txt", b"Gr\xfc\xdf").contains("save it as UTF-8"));
    assert!(problem("jsonl", b"\"a\"\n{\"prompt\": }").contains("line 2"));
    assert!(problem("jsonl", b"\"a\"\n{\"question\": \"b\"}").contains("entry 2"));
    assert!(problem("json", br#"{"messages": ["a"]}"#).contains("entry 1"));
    assert!(problem("csv", b"id,text\n1,a").contains("column named prompt"));
    assert!(problem("csv", b"id,prompt\n1,a\n2,b, c").contains("line 3 has more cells"));
}

#[test]
fn no_two_requests_begin_alike_and_the_rest_is_kept() {
    let system = json!({ "role": "system", "content": "Be brief." });
    let prompts = Prompts(Source::Listed(vec![vec![system, from_user("Hi").remove(0)]]));
    let marks = HashSet::<_>::from_iter((0..100).map(|index| {
        let messages = prompts.unique(index);
        let (mark, rest) = messages[0]["content"].as_str().unwrap().split_once('\n').unwrap();
        assert_eq!((rest, &messages[1]["content"]), ("Be brief.", &json!("Hi")));
        mark.to_owned()
    }));
    assert_eq!(marks.len(), 100);
}

#[test]
fn made_up_prompts_have_a_sites_sizes_in_its_proportions() {
    let sized = |tokens, bytes| {
        let mut sample = Sample::new(SampleId(0), Default::default());
        (sample[Number::InputTokens], sample[Number::PromptBytes]) = (tokens, bytes);
        sample
    };
    let mut samples = vec![sized(Some(100.0), Some(9.0)); 75];
    samples.extend(vec![sized(None, Some(8000.0)); 25]);
    samples.push(sized(None, None));
    let prompts = Prompts::sized_like(&samples).unwrap();
    let words = |index| prompts.unique(index)[0]["content"].as_str().unwrap().split(' ').count();
    let near = |size: usize| (0..100).filter(|index| words(*index).abs_diff(size) < 25).count();
    assert_eq!(near(100) + near(2000), 100);
    assert!(near(2000).abs_diff(25) <= 1);
    assert!(Prompts::sized_like(&[sized(None, None)]).is_none());
}

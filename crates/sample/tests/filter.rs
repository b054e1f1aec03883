use ttft_sample::Filter;

fn read(typed: &str) -> String {
    let filter: Filter = typed.parse().unwrap();
    assert_eq!(filter.to_string().parse(), Ok(filter.clone()));
    let values: Vec<_> =
        filter.values.iter().map(|value| value.as_deref().unwrap_or("(none)")).collect();
    format!(
        "{} {} {}",
        filter.dimension,
        if filter.negated { "not in" } else { "in" },
        values.join(" | ")
    )
}

#[test]
fn a_filter_is_read_as_people_type_it() {
    for (typed, meaning) in [
        ("Country: de, fr", "country in DE | FR"),
        ("cache!=MISS", "cache not in miss"),
        ("model!:llama3:8b,gpt-4o", "model not in llama3:8b | gpt-4o"),
        ("network:AS16509 Amazon.com, Inc.", "network in AS16509 Amazon.com, Inc."),
        (r"tag.Plan=a\,b,c\\", r"tag.Plan in a,b | c\"),
        ("release:", "release in (none)"),
        ("first token kind:Tool", "first_token_kind in tool"),
        ("hidden:yes", "hidden in true"),
        ("inflight:016", "inflight in 16"),
        ("hour:09", "hour in 9"),
        ("prompt_size:64K ", "prompt_size in 64k+"),
    ] {
        assert_eq!(read(typed), meaning);
    }
}

#[test]
fn a_filter_that_could_match_nothing_says_why() {
    for (typed, reason) in [
        ("gpt-4o", "needs a form like"),
        ("land:de", "known: outcome, first_token_kind, model"),
        ("country:germany", "country must be a two-letter code"),
        ("hour:24", "hour must be 0 to 23"),
        ("model:a\0", "control character"),
    ] {
        assert!(typed.parse::<Filter>().unwrap_err().0.contains(reason), "{typed}");
    }
}

use ttft_sample::{Filter, Matching};

fn read(typed: &str) -> String {
    let filter: Filter = typed.parse().unwrap();
    assert_eq!(filter.to_string().parse(), Ok(filter.clone()));
    let Filter::Text(filter) = filter else { return filter.to_string() };
    let values: Vec<_> =
        filter.values.iter().map(|value| value.as_deref().unwrap_or("(none)")).collect();
    let verb = match filter.matching {
        Matching::Is => "in",
        Matching::IsNot => "not in",
        Matching::StartsWith => "from",
    };
    format!("{} {verb} {}", filter.dimension, values.join(" | "))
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
        ("tag.customer^=ac", "tag.customer from ac"),
        ("model:a>b", "model in a>b"),
        ("TTFT ms > 1.1 s", "ttft_ms>1100"),
        ("tool_calls ≥ 1", "tool_calls>=1"),
        ("final_answer_ms:", "final_answer_ms="),
        ("hour>=22", "hour in 22 | 23"),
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
        ("ttft_ms>2,000", "1500 ms or 1.5 s"),
        ("ttft_ms>-1", "1500 ms or 1.5 s"),
        ("ttft_ms<NaN", "1500 ms or 1.5 s"),
        ("model>3", "no order"),
        ("hour>23", "fits none"),
        ("hour:24", "hour must be 0 to 23"),
        ("model:a\0", "control character"),
    ] {
        assert!(typed.parse::<Filter>().unwrap_err().0.contains(reason), "{typed}");
    }
}

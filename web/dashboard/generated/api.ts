// Made by scripts/build-api-types from the OpenAPI document.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AfterWait: {
            chance: components["schemas"]["Estimate"];
            /** Format: double */
            from_ms: number;
            /**
             * Format: double
             * @description Not included. Null for the longest waits.
             */
            to_ms?: number | null;
            /** Format: int64 */
            turns: number;
        };
        Alert: {
            /** @description The rule as it was when it fired. */
            definition: components["schemas"]["RuleText"];
            fired: components["schemas"]["Observation"];
            /** Format: date-time */
            fired_at: string;
            /** Format: int64 */
            id: number;
            /** @description The group, as in `{"country": "DE"}`. Empty for a rule without `by`. */
            key: {
                [key: string]: string | null;
            };
            /**
             * Format: date-time
             * @description Set while it fires and a mute covers it.
             */
            muted_until?: string | null;
            notices?: components["schemas"]["Notice"][];
            reason?: components["schemas"]["Reason"] | null;
            resolved?: components["schemas"]["Observation"] | null;
            /**
             * Format: date-time
             * @description Null while it fires.
             */
            resolved_at?: string | null;
            rule: string;
        };
        Alerts: {
            alerts: components["schemas"]["Alert"][];
            simulated: boolean;
        };
        /**
         * @description What follows longer waits.
         * @enum {string}
         */
        Association: "fewer_messages" | "more_messages" | "cannot_tell" | "too_few";
        AuditEntry: {
            /** Format: date-time */
            at: string;
            /** Format: int64 */
            id: number;
            /**
             * Format: int64
             * @description How many were deleted or imported, as far as is known.
             */
            samples?: number | null;
            site?: string | null;
            via: components["schemas"]["Via"];
            /** @description Such as `removed the rule slow`. */
            what: string;
            /** @description A person's name, or such as `token 3 (grafana)`. */
            who: string;
        };
        AuditLog: {
            /** @description The newest first. */
            entries: components["schemas"]["AuditEntry"][];
        };
        Backtest: {
            /** @description The newest 100. */
            alerts: components["schemas"]["PastAlert"][];
            /**
             * Format: int64
             * @description How many alerts there would have been.
             */
            count: number;
            /** Format: date-time */
            from: string;
            simulated: boolean;
            /**
             * Format: int64
             * @description Between its checks. A real rule is checked each minute, so it can fire sooner, and on briefer spells.
             */
            step_seconds: number;
            /** @description All this in words, with whatever was left out. */
            summary: string;
            /** Format: date-time */
            to: string;
            /** @description No check could judge anything, so that it never fired says nothing. */
            too_few: boolean;
        };
        Beacon: {
            /** @description The ids of turns that were sent as open and no longer are, with a sample or without. */
            closed?: string[];
            /** @description Turns that go on, each as the sample that it would be if the user left now. */
            open?: Record<string, never>[];
            /** @description Each needs `id`, `age_ms` and `outcome`. They are read one by one, so a bad one fails alone. */
            samples: Record<string, never>[];
            site: string;
            /**
             * Format: int32
             * @example 1
             */
            v: number;
        };
        /** @description The values from `low` up to, but not including, `high`. */
        Bin: {
            /** Format: int64 */
            count: number;
            /** Format: double */
            high: number;
            /** Format: double */
            low: number;
        };
        Budget: {
            /**
             * Format: double
             * @description How many of them the target allows to miss.
             */
            allowed: number;
            /** Format: date-time */
            from: string;
            /**
             * Format: int64
             * @description The turns that met or missed the objectives.
             */
            judged: number;
            /**
             * Format: double
             * @description The share of `allowed` that is unspent, below 0 if more missed. Null if there are too few turns to tell.
             */
            left?: number | null;
            /** Format: int64 */
            missed: number;
            simulated: boolean;
            /** @description All this in words. */
            summary: string;
            /**
             * Format: double
             * @description The site's `goodput_target`.
             */
            target: number;
            /** Format: date-time */
            to: string;
        };
        Cause: {
            /** @description The end of `summary`: how much, and how sure. */
            evidence?: string;
            /** Format: date-time */
            from: string;
            kind: components["schemas"]["CauseKind"];
            /** @description The dashboard's comparison of these turns with earlier ones, as a path. */
            link: string;
            /** @description For `slower`: the phase that grew most, or the part of `wait_ms` if one explains it. */
            phase?: string | null;
            /**
             * Format: double
             * @description Of the extra waiting of all the causes together. A failure counts as 10 seconds.
             */
            share: number;
            /** @description This cause in words. */
            summary: string;
            /**
             * Format: date-time
             * @description Null while it lasts.
             */
            to?: string | null;
            /**
             * Format: int64
             * @description About how many samples it has affected.
             */
            turns: number;
            /** @description The fewest filters that pick the affected turns, among those asked about. None for everyone. */
            where: string[];
        };
        /** @enum {string} */
        CauseKind: "slower" | "failing" | "mix";
        /**
         * @description `higher` and `lower` are for a metric of which more is neither better nor worse.
         * @enum {string}
         */
        Change: "better" | "worse" | "higher" | "lower" | "cannot_tell";
        Comparison: {
            a: components["schemas"]["Slice"];
            b: components["schemas"]["Slice"];
            /** @description If not, percentiles are within 1%, which their intervals allow for. */
            exact: boolean;
            /** @description The phase whose mean moved furthest in the direction of the verdict, or the part of `wait_ms` that explains it. */
            explained_by?: string | null;
            hold: string[];
            metric: string;
            /** @description Those of `wait_ms`, and for the wait for an answer its reasoning and tools. */
            parts?: {
                [key: string]: components["schemas"]["PhaseMeans"];
            };
            /** @description By names such as `p50`. */
            percentiles: {
                [key: string]: components["schemas"]["Difference"];
            };
            phases: {
                [key: string]: components["schemas"]["PhaseMeans"];
            };
            rates: components["schemas"]["Rates"];
            /** @description Some percentile or rate is really worse in b. */
            regressed: boolean;
            simulated: boolean;
            /** @description The verdict in words. */
            summary: string;
            /** @description There are too few samples to tell anything. */
            too_few: boolean;
            /** @description Of b. It is never `faster` if b has regressed. */
            verdict: components["schemas"]["Verdict"];
        };
        /** @description To be shown wherever locations are. */
        Credit: {
            text: string;
            url?: string | null;
        };
        Deleted: {
            /**
             * Format: int64
             * @description 0 in a dry run.
             */
            deleted: number;
            /** @description In a dry run: what history lacks to tell its samples by, so that it keeps them. */
            history_problems?: string[];
            /**
             * Format: date-time
             * @description Set after a step that may have left some.
             */
            next?: string | null;
            /**
             * Format: int64
             * @description Only in a dry run.
             */
            would_delete?: number | null;
        };
        /** @enum {string} */
        Delivery: "pending" | "delivered" | "failed";
        /** @description Where it leads is the operator's secret. */
        Destination: {
            kind: components["schemas"]["DestinationKind"];
            name: string;
            summary?: components["schemas"]["SummaryDelivery"] | null;
        };
        /** @enum {string} */
        DestinationKind: "webhook" | "slack" | "pagerduty" | "alertmanager";
        Destinations: {
            destinations: components["schemas"]["Destination"][];
        };
        /** @description All the intervals of a comparison hold together 95% of the time. */
        Difference: {
            /** Format: double */
            a?: number | null;
            /** Format: double */
            b?: number | null;
            change: components["schemas"]["Change"];
            /**
             * Format: double
             * @description b less a.
             */
            difference?: number | null;
            /** Format: double */
            high?: number | null;
            /** Format: double */
            low?: number | null;
        };
        /**
         * @description What turns can be grouped by, besides `tag.NAME`.
         * @enum {string}
         */
        Dimension: "outcome" | "first_token_kind" | "model" | "route" | "release" | "backend" | "backend_release" | "cache" | "connection" | "protocol" | "timezone" | "continent" | "country" | "subdivision" | "city" | "network" | "geo_source" | "browser" | "os" | "device" | "transport" | "found_by" | "error_kind" | "status" | "finish" | "left_during" | "slowest_tool" | "requested_model" | "previous_model" | "hidden" | "buffered" | "streamed" | "inferred" | "turn" | "inflight" | "tool_calls" | "prompt_size" | "hour";
        DropTotal: {
            /**
             * Format: int64
             * @description Samples, or requests where the samples in them could not be counted.
             */
            count: number;
            /** Format: date-time */
            last_at: string;
            last_detail: string;
            /** @description For `wrong_origin`: the latest, as its sender gave it. */
            last_origin?: string | null;
            reason: string;
        };
        Drops: {
            drops: components["schemas"]["DropTotal"][];
        };
        /** @description A value with its 95% interval. What the number of samples cannot support is null. */
        Estimate: {
            /** Format: double */
            high?: number | null;
            /** Format: double */
            low?: number | null;
            /** Format: double */
            value?: number | null;
        };
        /** @enum {string} */
        Event: "fired" | "resolved";
        /**
         * @description How much longer a group's turns take, on average, than turns of the same model, prompt size and
         *     cache in all the other groups. It is below 0 if they are quicker.
         */
        Excess: {
            /**
             * Format: int64
             * @description The turns that it rests on.
             */
            compared: number;
            /** @description The phase or the part with the most of it, if it is above 0 beyond chance. */
            mostly_in?: string | null;
            /** @description For each turn. */
            ms: components["schemas"]["Estimate"];
            parts: {
                [key: string]: number;
            };
            /** @description The milliseconds of it in each phase, and in each part of `wait_ms`. */
            phases: {
                [key: string]: number;
            };
            /**
             * Format: double
             * @description For all the group's measured turns together.
             */
            total_seconds: number;
        };
        Explanation: {
            /** @description The largest first. */
            causes: components["schemas"]["Cause"][];
            /** @description Something got worse. */
            changed: boolean;
            /**
             * Format: date-time
             * @description When the largest cause began, or another that overlaps it.
             */
            from?: string | null;
            metric: string;
            simulated: boolean;
            /** @description All this in words. */
            summary: string;
            /**
             * Format: date-time
             * @description When those ended. Null while one lasts.
             */
            to?: string | null;
            /** @description Nothing was found, and there are too few turns for that to mean anything. */
            too_few: boolean;
        };
        Figures: {
            /** Format: int64 */
            abandoned: number;
            /** @description The shares that feel `instant`, `good`, `sluggish`, `slow` and `lost`, if the metric is a wait. */
            bands?: {
                [key: string]: number;
            } | null;
            /** Format: int64 */
            errors: number;
            /**
             * Format: int64
             * @description How many turns there were, going by each sample's `sample_rate`.
             */
            estimated_turns: number;
            /**
             * Format: int64
             * @description Turns without the metric because the user left first.
             */
            gave_up?: number;
            /**
             * Format: double
             * @description The share of the other turns that met every objective.
             */
            goodput?: number | null;
            /** Format: int64 */
            hidden: number;
            /**
             * Format: double
             * @description With `parts`: of the metric.
             */
            mean?: number | null;
            /**
             * Format: int64
             * @description The samples that have the metric.
             */
            measured: number;
            mixed_sample_rates: boolean;
            /** @description With `parts`: those of `wait_ms`, and for the wait for an answer its reasoning and tools. */
            parts?: {
                [key: string]: components["schemas"]["Phase"];
            };
            /** @description By names such as `p50`. */
            percentiles: {
                [key: string]: components["schemas"]["Estimate"];
            };
            phases: {
                [key: string]: components["schemas"]["Phase"];
            };
            /** Format: int64 */
            samples: number;
            /** Format: int64 */
            stopped: number;
            /**
             * Format: int64
             * @description Abandoned, or stopped while waiting for an answer, after a tool too.
             */
            unanswered?: number;
            /**
             * Format: int64
             * @description Turns that neither failed nor missed an objective, but lack the metric of one.
             */
            unjudged: number;
            /**
             * Format: int64
             * @description Those, and the turns without it because they failed.
             */
            unserved?: number;
        };
        Finding: {
            evidence: string;
            /**
             * @description Of a change: `release`, `queueing`, `capacity`, `slower`, `failing`, `cache`, `prompts` or `mix`.
             *     Of the whole period: `distance`, `retrieval`, `rendering`, `tools`, `buffered` or `timing_hidden`.
             */
            kind: string;
            /** @description The dashboard's view of it, as a path. */
            link: string;
            /**
             * Format: int64
             * @description A rough total of the extra waiting, over the sampled turns. Findings can overlap.
             */
            seconds_lost: number;
            sentence: string;
        };
        /** @description What the holder of a token may do. */
        Grant: {
            role: components["schemas"]["Role"];
            /** @description The only site that it reaches; `null` for all. */
            site?: string | null;
        };
        Group: components["schemas"]["Figures"] & {
            excess?: components["schemas"]["Excess"] | null;
            /** @description With `histogram`: eight bins to a doubling, from the lowest value to the highest. */
            histogram?: components["schemas"]["Bin"][] | null;
            /** @description Its value of each dimension, and for a subdivision or a city those of the places it lies in. The total and `other` have none. */
            key?: {
                [key: string]: string | null;
            };
            /** @description With `interval`: a point for each, empty ones included. */
            series?: components["schemas"]["Point"][] | null;
        };
        Imported: {
            /** Format: int64 */
            accepted: number;
            /** Format: int64 */
            duplicates: number;
            /** @description The first 100. */
            rejected: components["schemas"]["RejectedLine"][];
            /** Format: int64 */
            rejected_count: number;
            /** @description The file's columns that are no field of a sample, and were not stored. */
            unknown_columns?: string[];
        };
        Insights: {
            /** @description A change that loses turns first, and then the costliest. */
            findings: components["schemas"]["Finding"][];
            /** @description As in a report. */
            history_problems?: string[];
            /** @description The wait that they are about. */
            metric?: string;
            simulated: boolean;
            /** @description There are too few samples to look for anything. */
            too_few: boolean;
        };
        Load: {
            /** @description The server does not tell `inflight`, so concurrency is worked out from how fast turns arrive. */
            estimated: boolean;
            /**
             * Format: double
             * @description The concurrency after which p95 rises clearly and stays up.
             */
            knee?: number | null;
            metric: string;
            /**
             * Format: double
             * @description 80% of the knee.
             */
            safe_limit?: number | null;
            simulated: boolean;
            steps: components["schemas"]["LoadStep"][];
            /** @description The verdict in words. */
            summary?: string;
            /** @description There are too few turns, or too few levels of load, to look for a knee. */
            too_few?: boolean;
        };
        LoadStep: {
            /**
             * Format: double
             * @description The mean over the step's turns.
             */
            concurrency: number;
            /** Format: int64 */
            measured: number;
            percentiles: {
                [key: string]: components["schemas"]["Estimate"];
            };
        };
        /**
         * @description The finest location that a site stores.
         * @enum {string}
         */
        LocationPrecision: "none" | "continent" | "country" | "subdivision" | "city";
        Mute: {
            /** Format: int32 */
            id: number;
            note?: string | null;
            /** @description Null for every rule. */
            rule?: string | null;
            /** Format: date-time */
            until: string;
            /** @description Filters that pick the groups. None for all. */
            where: string[];
        };
        Mutes: {
            /** @description Those that have not run out. */
            mutes: components["schemas"]["Mute"][];
        };
        /** @description A misspelled `where` must not mute a whole rule, so unknown fields are refused. */
        NewMute: {
            /** @description Why. */
            note?: string | null;
            /** @description Every rule by default. */
            rule?: string | null;
            /** @description A time, or how long from now, such as `2h`; up to 90 days. */
            until: string;
            /** @description Filters such as `country:DE`, on what the rule is `by`. Every group by default. */
            where?: string[];
        };
        NewRule: components["schemas"]["RuleText"] & {
            /** @description The names of the destinations to tell; all by default. */
            notify?: string[] | null;
        };
        NewSite: components["schemas"]["SettingsChange"] & {
            name: string;
            /** @description Marks the site's samples as made up, for good. It then takes imports but no beacons. */
            simulated?: boolean;
        };
        /** @description A misspelled `site` must not give a token for all sites, so unknown fields are refused. */
        NewToken: {
            /** @description A time, or how long from now, such as `90d`. By default when the caller's own token expires, if it does. */
            expires_at?: string | null;
            /** @description A note of who or what it is for. */
            name?: string | null;
            role: components["schemas"]["Role"];
            /** @description Limits the token to one site. */
            site?: string | null;
        };
        /**
         * @description The chance of another message on the same page, by the `final_answer_ms` before it, for like
         *     models and turn numbers. It is an association, and shows no cause.
         */
        NextMessage: {
            /** @description The change in that chance for each doubling of the wait. */
            per_doubling: components["schemas"]["Estimate"];
            /** @description The verdict in words. */
            summary: string;
            verdict: components["schemas"]["Association"];
            /** @description Empty if the samples cannot be paired. */
            waits: components["schemas"]["AfterWait"][];
        };
        Notice: {
            /** Format: int32 */
            attempts: number;
            destination: string;
            event: components["schemas"]["Event"];
            /** @description Why the last attempt failed. */
            problem?: string | null;
            state: components["schemas"]["Delivery"];
        };
        Objective: {
            /** Format: double */
            at_least?: number | null;
            /** Format: double */
            at_most?: number | null;
            metric: string;
            /** @description Filters such as `model:gpt-4o`. Other turns are not held to this objective. */
            where?: string[];
        };
        Objectives: {
            objectives: components["schemas"]["Objective"][];
            /** @description In answers: those that no turn of the last week meets or passes the filters of. */
            problems?: string[];
        };
        Observation: components["schemas"]["Reading"] & {
            explanation?: components["schemas"]["Explanation"] | null;
            /** @description The dashboard's view of those turns, as a path. */
            link: string;
            /**
             * Format: int64
             * @description When an alert fires: how many more groups fired with it, and get no notice.
             */
            untold?: number | null;
        };
        OneSample: {
            sample: components["schemas"]["Sample"];
            simulated: boolean;
        };
        PastAlert: {
            fired: components["schemas"]["Observation"];
            /** Format: date-time */
            fired_at: string;
            key: {
                [key: string]: string | null;
            };
            reason?: components["schemas"]["Reason"] | null;
            /**
             * Format: date-time
             * @description Null if it would still be firing.
             */
            resolved_at?: string | null;
        };
        Patience: {
            /** Format: int64 */
            abandoned: number;
            /**
             * Format: int64
             * @description Left before the wait ended: the abandoned, and those stopped in reasoning or a tool.
             */
            gave_up: number;
            metric: string;
            next_message: components["schemas"]["NextMessage"];
            points: components["schemas"]["PatiencePoint"][];
            simulated: boolean;
            /** @description The curve in words. */
            summary?: string;
            /** @description Too few gave up to tell when people do. */
            too_few?: boolean;
            /**
             * Format: int64
             * @description Turns in a visible tab that were served, failed or given up.
             */
            turns: number;
        };
        PatiencePoint: {
            /** @description The share that would have given up by then, had none been served. Its value is null if it could be almost anything. */
            given_up: components["schemas"]["Estimate"];
            /** Format: int32 */
            seconds: number;
            /** Format: int64 */
            still_waiting: number;
        };
        /** @description A sign-in by OpenID Connect that has not ended. */
        PersonsSession: {
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            expires_at: string;
            /** Format: int32 */
            id: number;
            /** @description The groups and addresses in `--oidc-allow` that let them in. */
            known_as: string[];
            /**
             * Format: date-time
             * @description To the minute.
             */
            last_used_at?: string | null;
            name: string;
        };
        Phase: {
            /**
             * Format: double
             * @description Over all the measured turns, with 0 for those without the phase. Null if none has it.
             */
            mean?: number | null;
            /**
             * Format: int64
             * @description How many of those turns have the phase.
             */
            measured: number;
        };
        PhaseMeans: {
            /** Format: double */
            a?: number | null;
            /** Format: double */
            b?: number | null;
            /**
             * Format: double
             * @description Null if either slice lacks the phase.
             */
            difference?: number | null;
        };
        Point: components["schemas"]["Figures"] & {
            /** @description With `heatmap`. */
            histogram?: components["schemas"]["Bin"][] | null;
            /** @description Some of the interval is outside the period, and not counted. */
            partial: boolean;
            /**
             * Format: date-time
             * @description When its interval starts.
             */
            time: string;
        };
        /** @description RFC 9457. */
        Problem: {
            /** @description The cause, and where possible the fix. */
            detail: string;
            /** Format: int32 */
            status: number;
            title: string;
            type: string;
        };
        /** @description Shares of the turns. */
        Rates: {
            /** @description Given up before the first token. */
            abandoned: components["schemas"]["Difference"];
            errors: components["schemas"]["Difference"];
            goodput: components["schemas"]["Difference"];
            /** @description Given up while waiting for an answer, after a tool too. */
            unanswered: components["schemas"]["Difference"];
        };
        /** @description Times are in milliseconds, shares from 0 to 1, and a burn rate is a multiple. */
        Reading: {
            /**
             * Format: int64
             * @description The turns that the value rests on.
             */
            count: number;
            /** Format: double */
            high?: number | null;
            /** Format: double */
            limit?: number | null;
            /** Format: double */
            low?: number | null;
            standing: components["schemas"]["Standing"];
            /** @description All this in a sentence. */
            summary: string;
            /**
             * Format: double
             * @description For this time of the week, if the rule asks.
             */
            usual?: number | null;
            /** Format: double */
            value?: number | null;
        };
        /**
         * @description Why an alert ended. Only `recovered` says that things are well.
         * @enum {string}
         */
        Reason: "recovered" | "too_few" | "rule_changed" | "rule_removed";
        Receipt: {
            /** Format: int64 */
            accepted: number;
            /** Format: int64 */
            duplicates: number;
            rejected: components["schemas"]["Rejection"][];
        };
        RejectedLine: {
            /** Format: int64 */
            line: number;
            reason: string;
        };
        Rejection: {
            index: number;
            reason: string;
        };
        Report: {
            by: string[];
            /** @description If not, percentiles are within 1%. All else is always exact. */
            exact: boolean;
            /** Format: date-time */
            from: string;
            /** @description On all pages together. */
            group_count: number;
            /** @description In the `order` asked for. */
            groups: components["schemas"]["Group"][];
            /** @description Set if the period reaches into history, and that lacks an id or a tag that is asked about. */
            history_problems?: string[];
            metric: string;
            mixed_sample_rates: boolean;
            /** @description Why no turn meets them, if none does. */
            objective_problems?: string[];
            /** @description What `goodput` is judged by. */
            objectives: components["schemas"]["Objective"][];
            other?: components["schemas"]["Group"] | null;
            simulated: boolean;
            /** Format: date-time */
            to: string;
            total: components["schemas"]["Group"];
            unattributed?: components["schemas"]["Unattributed"] | null;
        };
        /** @enum {string} */
        Role: "read" | "admin";
        Rule: components["schemas"]["RuleText"] & {
            /** Format: date-time */
            checked_at?: string | null;
            /**
             * Format: int64
             * @description For how many groups it is firing.
             */
            firing: number;
            name: string;
            /** @description The destinations that it tells; null for all. */
            notify?: string[] | null;
            /** @description Why the last check failed or what it left out, why the rule cannot fire, or whom it cannot tell. */
            problem?: string | null;
        };
        /** @description A rule as it is typed, shown and stored. */
        RuleText: {
            /** @description A dimension whose values are watched one by one. */
            by?: string | null;
            /**
             * Format: int64
             * @description The fewest turns that are judged; 30 by default.
             */
            min_count?: number | null;
            /** @description Such as `p95 ttft_ms > 2 s`, `goodput < 90%`, `errors > 2x usual`, `burn rate > 6x`, `waiting > 20` or `silence`. */
            when: string;
            /** @description Filters such as `model:gpt-4o`. */
            where?: string[];
            /** @description How far back each check looks, from `1m` to `24h`; `15m` by default, and `1h` for a burn rate. */
            window?: string | null;
        };
        Rules: {
            rules: components["schemas"]["Rule"][];
        };
        /** @description One turn. What was not measured is absent. */
        Sample: {
            answer_ms?: number;
            app_ms?: number;
            backend?: string;
            backend_release?: string;
            browser?: string;
            buffered?: boolean;
            /** @enum {string} */
            cache?: "miss" | "prefix" | "semantic";
            cached_tokens?: number;
            city?: string;
            connect_ms?: number;
            /** @enum {string} */
            connection?: "cold" | "warm";
            context_tokens?: number;
            continent?: string;
            country?: string | null;
            device?: string;
            dns_ms?: number;
            e2e_ms?: number;
            /** @enum {string} */
            error_kind?: "network" | "timeout" | "status" | "stream" | "truncated" | "empty";
            feedback_ms?: number;
            final_answer_ms?: number;
            /** @enum {string} */
            finish?: "stop" | "length" | "tool" | "filter";
            first_answer_ms?: number;
            first_byte_ms?: number;
            /** @enum {string} */
            first_token_kind?: "answer" | "reasoning" | "tool";
            first_token_ms?: number;
            /** @enum {string} */
            found_by?: "format" | "text" | "page" | "app";
            geo_source?: string;
            hidden?: boolean;
            id: string;
            inferred?: boolean;
            inflight?: number;
            input_tokens?: number;
            itl_ms?: number;
            /** @enum {string} */
            left_during?: "wait" | "reasoning" | "tool" | "answer";
            model?: string;
            network?: string;
            os?: string;
            /** @enum {string} */
            outcome: "ok" | "error" | "abandoned" | "stopped";
            output_tokens?: number;
            page?: string;
            prefill_ms?: number;
            previous_model?: string;
            previous_wait_ms?: number;
            prompt_bytes?: number;
            protocol?: string;
            queue_ms?: number;
            reasoning_ms?: number;
            reasoning_tokens?: number;
            release?: string;
            render_ms?: number;
            requested_model?: string;
            retrieval_ms?: number;
            route?: string;
            sample_rate?: number;
            setup_ms?: number;
            silence_ms?: number;
            slowest_tool?: string;
            stall_ms?: number;
            status?: string;
            steps?: number;
            streamed?: boolean;
            subdivision?: string;
            tags?: {
                [key: string]: string;
            };
            /** Format: date-time */
            time: string;
            timeline?: {
                end_ms: number;
                /** @enum {string} */
                kind: "wait" | "reasoning" | "tool" | "answer";
                name?: string;
                start_ms: number;
            }[];
            timezone?: string;
            tls_ms?: number;
            tokenize_ms?: number;
            tokens_per_s?: number;
            tool_calls?: number;
            tool_ms?: number;
            tpot_ms?: number;
            trace_id?: string;
            transit_ms?: number;
            /** @enum {string} */
            transport?: "fetch" | "xhr" | "eventsource" | "websocket";
            ttft_ms?: number;
            turn?: number;
            wait_ms?: number;
        };
        SamplePage: {
            /** @description `null` on the last page. */
            next?: string | null;
            samples: components["schemas"]["Sample"][];
            simulated: boolean;
        };
        Secret: {
            /** Format: int32 */
            id: number;
            /** @description Shown this once. */
            token: string;
        };
        /** @description Who is calling, and what they may do. */
        Session: components["schemas"]["Grant"] & {
            /**
             * Format: date-time
             * @description Of the token or the session.
             */
            expires_at?: string | null;
            /** @description A person's rights on further sites, or greater ones on some. */
            more_grants?: components["schemas"]["Grant"][];
            /** @description The token's name, or the person's. */
            name?: string | null;
            /**
             * Format: int32
             * @description For a person who signed in by OpenID Connect.
             */
            session_id?: number | null;
            /**
             * Format: int32
             * @description Absent for a token that is not stored.
             */
            token_id?: number | null;
        };
        Sessions: {
            sessions: components["schemas"]["PersonsSession"][];
        };
        SettingsChange: {
            /** @description The names of the tags to store; others are discarded. A new site has `*`, which is any. */
            allowed_tags?: string[] | null;
            /**
             * Format: int32
             * @description The most samples that beacons may add in one UTC day. 0 is no cap, as on a new site.
             */
            daily_cap?: number | null;
            /** @description Fields to discard at ingest, such as `trace_id`, `tags` or `tag.plan`. */
            dropped_fields?: string[] | null;
            /**
             * Format: double
             * @description A share from 0.5 to 0.9999; 0.95 for a new site.
             */
            goodput_target?: number | null;
            /** @description `ttft_ms` for a new site. `answer_ms` suits a reasoning model. */
            headline_metric?: string | null;
            /**
             * Format: int32
             * @description Keeps samples for reports, without ids, until they are this old. 0 turns that off, as on a new site.
             */
            history_days?: number | null;
            /** @description The names of the tags that history keeps. A new site has none. */
            history_tags?: string[] | null;
            location_precision?: components["schemas"]["LocationPrecision"] | null;
            /** @description Such as `https://shop.example` or `https://*.shop.example`. A new site has `*`, which is any. */
            origins?: string[] | null;
            /**
             * Format: int32
             * @description 90 for a new site.
             */
            retention_days?: number | null;
            /** @description The names of the Slack and webhook destinations that get the weekly summary. A new site has none. */
            summary_to?: string[] | null;
            /** @description Such as `Europe/Berlin`; `UTC` for a new site. */
            timezone?: string | null;
            /** @description Such as `https://traces.example/trace/{trace_id}`; empty for none. */
            trace_url?: string | null;
        };
        SingleSignOn: {
            /** @description Where a browser goes to sign in; null if only tokens and proxies let people in. */
            start_url?: string | null;
        };
        Site: components["schemas"]["SiteSettings"] & {
            /** Format: date-time */
            created_at: string;
            name: string;
            /** @description Its samples were made up by a simulation. */
            simulated: boolean;
        };
        SiteSettings: {
            /** @description The tags that are stored; `*` is any. */
            allowed_tags?: string[];
            /**
             * Format: int32
             * @description The most samples that beacons may add in one UTC day.
             */
            daily_cap?: number | null;
            /** @description Fields that are discarded before a sample is stored. */
            dropped_fields: string[];
            /**
             * Format: double
             * @description The share of turns that should be good. The rest is the error budget.
             */
            goodput_target?: number;
            /** @description The metric that the dashboard opens on. */
            headline_metric: string;
            /**
             * Format: int32
             * @description How far reports reach back, past `retention_days`.
             */
            history_days?: number | null;
            /** @description The tags that history keeps. */
            history_tags?: string[];
            location_precision: components["schemas"]["LocationPrecision"];
            /** @description The pages that may send samples. */
            origins: string[];
            /** Format: int32 */
            retention_days: number;
            /** @description The destinations of the weekly summary. */
            summary_to?: string[];
            /** @description Whose clock the usual of alerts and the weekly summary follow. */
            timezone?: string;
            /** @description Where a turn's trace is, with `{trace_id}` in place of its id. */
            trace_url?: string | null;
        };
        SiteWithSnippet: components["schemas"]["Site"] & {
            /** @description For `npm install`. What it serves never changes. */
            package_url?: string;
            /** @description The HTML to put in the site's pages. */
            snippet: string;
        };
        Sites: {
            sites: components["schemas"]["SiteWithSnippet"][];
        };
        Slice: {
            /** Format: date-time */
            from?: string | null;
            /**
             * Format: int64
             * @description With `hold`, the samples that have no counterpart in the other slice.
             */
            left_out: number;
            /** Format: int64 */
            measured: number;
            /**
             * Format: int64
             * @description Those that were compared.
             */
            samples: number;
            /** Format: date-time */
            to?: string | null;
            unattributed?: components["schemas"]["Unattributed"] | null;
            where: string[];
        };
        SlowRegion: {
            country: string;
            /** @description For each turn. */
            excess_ms: components["schemas"]["Estimate"];
            /** @description The phase or the part of the wait with the most of it. */
            mostly_in?: string | null;
            /** Format: int64 */
            samples: number;
        };
        Slowest: {
            metric: string;
            samples: components["schemas"]["Sample"][];
            simulated: boolean;
        };
        /**
         * @description The worst first.
         * @enum {string}
         */
        Standing: "breached" | "borderline" | "within" | "too_few";
        Status: {
            credits: components["schemas"]["Credit"][];
            /** @description Drops whose site could not be told. Empty for a token that is limited to one site. */
            drops: components["schemas"]["DropTotal"][];
            /** @description Turns go out by OTLP. The trace of one without a `trace_id` has the turn's `id`. */
            sends_traces?: boolean;
            version: string;
            /** @description Signs that users are being put in the wrong place. */
            warnings: string[];
        };
        SummaryDelivery: {
            problem?: string | null;
            state: components["schemas"]["Delivery"];
            /**
             * Format: date
             * @description Its Monday.
             */
            week: string;
        };
        Survey: {
            /** @description The worst first, and up to 250. */
            groups: components["schemas"]["Watched"][];
            /** @description Set if there are more groups than a rule watches, or if it cannot fire. */
            problem?: string | null;
            simulated: boolean;
        };
        Tag: {
            name: string;
            /**
             * Format: int64
             * @description Those with any of the values asked for.
             */
            samples: number;
            /** @description On all pages together. */
            value_count: number;
            /** @description The commonest first. */
            values: components["schemas"]["TagValue"][];
        };
        TagValue: {
            /** Format: int64 */
            samples: number;
            value: string;
        };
        Tags: {
            simulated: boolean;
            /** @description Up to 32, the commonest first. */
            tags: components["schemas"]["Tag"][];
        };
        Token: components["schemas"]["Grant"] & {
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description Null if it never does.
             */
            expires_at?: string | null;
            /** Format: int32 */
            id: number;
            /**
             * Format: date-time
             * @description To the minute.
             */
            last_used_at?: string | null;
            name?: string | null;
        };
        Tokens: {
            tokens: components["schemas"]["Token"][];
        };
        /** @description Failed turns that a filter leaves out only because they lack what served turns have. */
        Unattributed: {
            /** Format: int64 */
            abandoned: number;
            dimensions: string[];
            /** Format: int64 */
            errors: number;
            /** @description All this in a sentence. */
            summary: string;
        };
        /** @enum {string} */
        Verdict: "faster" | "slower" | "cannot_tell";
        /** @enum {string} */
        Via: "token" | "oidc" | "proxy" | "collector";
        Waiting: {
            /** @description How many of them are in `wait`, `reasoning` and `tool`. */
            during: {
                [key: string]: number;
            };
            /** Format: double */
            longest_ms?: number | null;
            simulated: boolean;
            /**
             * Format: int64
             * @description Turns that were sent ten seconds ago or more, and whose final answer has not begun.
             */
            waiting: number;
        };
        Watched: components["schemas"]["Observation"] & {
            key: {
                [key: string]: string | null;
            };
        };
        WeeklySummary: {
            /** @description Over the 30 days up to `to`. */
            budget: components["schemas"]["Budget"];
            /** @description What got worse during the week. */
            causes: components["schemas"]["Cause"][];
            /**
             * Format: date-time
             * @description Monday to Monday, in the site's time zone.
             */
            from: string;
            goodput: components["schemas"]["Difference"];
            /** @description The dashboard's view of the week. */
            link: string;
            /** @description The wait that it is about. */
            metric: string;
            /** Format: int64 */
            samples: number;
            /** @description All but the causes in words. They hold no text of a sample. */
            sentences: string[];
            simulated: boolean;
            site: string;
            /** Format: date-time */
            to: string;
            /** @description `p50` and `p95`. In each, `b` is this week and `a` the one before. */
            waits: {
                [key: string]: components["schemas"]["Difference"];
            };
            /** @description Up to three that surely wait longer than like turns elsewhere, the costliest first. */
            worst_regions: components["schemas"]["SlowRegion"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AfterWait = components['schemas']['AfterWait'];
export type Alert = components['schemas']['Alert'];
export type Alerts = components['schemas']['Alerts'];
export type Association = components['schemas']['Association'];
export type AuditEntry = components['schemas']['AuditEntry'];
export type AuditLog = components['schemas']['AuditLog'];
export type Backtest = components['schemas']['Backtest'];
export type Beacon = components['schemas']['Beacon'];
export type Bin = components['schemas']['Bin'];
export type Budget = components['schemas']['Budget'];
export type Cause = components['schemas']['Cause'];
export type CauseKind = components['schemas']['CauseKind'];
export type Change = components['schemas']['Change'];
export type Comparison = components['schemas']['Comparison'];
export type Credit = components['schemas']['Credit'];
export type Deleted = components['schemas']['Deleted'];
export type Delivery = components['schemas']['Delivery'];
export type Destination = components['schemas']['Destination'];
export type DestinationKind = components['schemas']['DestinationKind'];
export type Destinations = components['schemas']['Destinations'];
export type Difference = components['schemas']['Difference'];
export type Dimension = components['schemas']['Dimension'];
export type DropTotal = components['schemas']['DropTotal'];
export type Drops = components['schemas']['Drops'];
export type Estimate = components['schemas']['Estimate'];
export type Event = components['schemas']['Event'];
export type Excess = components['schemas']['Excess'];
export type Explanation = components['schemas']['Explanation'];
export type Figures = components['schemas']['Figures'];
export type Finding = components['schemas']['Finding'];
export type Grant = components['schemas']['Grant'];
export type Group = components['schemas']['Group'];
export type Imported = components['schemas']['Imported'];
export type Insights = components['schemas']['Insights'];
export type Load = components['schemas']['Load'];
export type LoadStep = components['schemas']['LoadStep'];
export type LocationPrecision = components['schemas']['LocationPrecision'];
export type Mute = components['schemas']['Mute'];
export type Mutes = components['schemas']['Mutes'];
export type NewMute = components['schemas']['NewMute'];
export type NewRule = components['schemas']['NewRule'];
export type NewSite = components['schemas']['NewSite'];
export type NewToken = components['schemas']['NewToken'];
export type NextMessage = components['schemas']['NextMessage'];
export type Notice = components['schemas']['Notice'];
export type Objective = components['schemas']['Objective'];
export type Objectives = components['schemas']['Objectives'];
export type Observation = components['schemas']['Observation'];
export type OneSample = components['schemas']['OneSample'];
export type PastAlert = components['schemas']['PastAlert'];
export type Patience = components['schemas']['Patience'];
export type PatiencePoint = components['schemas']['PatiencePoint'];
export type PersonsSession = components['schemas']['PersonsSession'];
export type Phase = components['schemas']['Phase'];
export type PhaseMeans = components['schemas']['PhaseMeans'];
export type Point = components['schemas']['Point'];
export type Problem = components['schemas']['Problem'];
export type Rates = components['schemas']['Rates'];
export type Reading = components['schemas']['Reading'];
export type Reason = components['schemas']['Reason'];
export type Receipt = components['schemas']['Receipt'];
export type RejectedLine = components['schemas']['RejectedLine'];
export type Rejection = components['schemas']['Rejection'];
export type Report = components['schemas']['Report'];
export type Role = components['schemas']['Role'];
export type Rule = components['schemas']['Rule'];
export type RuleText = components['schemas']['RuleText'];
export type Rules = components['schemas']['Rules'];
export type Sample = components['schemas']['Sample'];
export type SamplePage = components['schemas']['SamplePage'];
export type Secret = components['schemas']['Secret'];
export type Session = components['schemas']['Session'];
export type Sessions = components['schemas']['Sessions'];
export type SettingsChange = components['schemas']['SettingsChange'];
export type SingleSignOn = components['schemas']['SingleSignOn'];
export type Site = components['schemas']['Site'];
export type SiteSettings = components['schemas']['SiteSettings'];
export type SiteWithSnippet = components['schemas']['SiteWithSnippet'];
export type Sites = components['schemas']['Sites'];
export type Slice = components['schemas']['Slice'];
export type SlowRegion = components['schemas']['SlowRegion'];
export type Slowest = components['schemas']['Slowest'];
export type Standing = components['schemas']['Standing'];
export type Status = components['schemas']['Status'];
export type SummaryDelivery = components['schemas']['SummaryDelivery'];
export type Survey = components['schemas']['Survey'];
export type Tag = components['schemas']['Tag'];
export type TagValue = components['schemas']['TagValue'];
export type Tags = components['schemas']['Tags'];
export type Token = components['schemas']['Token'];
export type Tokens = components['schemas']['Tokens'];
export type Unattributed = components['schemas']['Unattributed'];
export type Verdict = components['schemas']['Verdict'];
export type Via = components['schemas']['Via'];
export type Waiting = components['schemas']['Waiting'];
export type Watched = components['schemas']['Watched'];
export type WeeklySummary = components['schemas']['WeeklySummary'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

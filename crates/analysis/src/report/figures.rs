//! What a report says of any set of turns: a group, the total, or one point of a series.

-- Blocks stay as they are: one without a column reads as if no sample had a value there.
ALTER TABLE samples
    ADD transport text,
    ADD found_by text,
    ADD error_kind text,
    ADD status text,
    ADD finish text;

SELECT refresh_samples_view();

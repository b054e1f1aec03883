//! No file makes the reader panic or hang, and line numbers only rise.
#![no_main]

use ttft_transfer::Spelling;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(rows) = ttft_transfer::read(file, Spelling::default(), &mut Default::default()) {
        assert!(
            rows.map_while(Result::ok)
                .map(|row| row.line)
                .is_sorted_by(|earlier, later| earlier < later)
        );
    }
});

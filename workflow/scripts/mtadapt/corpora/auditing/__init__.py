"""Looking for leaks and misalignment."""

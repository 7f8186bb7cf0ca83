"""One thin function per rule. Each fills its folder and returns its manifest."""

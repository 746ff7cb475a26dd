"""The coprocessor's tools: its assembler, simulator, host driver and synthesis."""

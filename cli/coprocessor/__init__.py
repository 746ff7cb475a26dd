"""The tools of the coprocessor in hardware/: assembler, simulator, host driver and synthesis."""

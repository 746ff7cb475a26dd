by_isa = {'ref': files('ref/multiplier.c'), 'neon': files('neon/multiplier.c'), 'x86': files('x86/multiplier.c')}
strategy = {'sources': {'kyber': by_isa, 'saber': by_isa, 'ntru': by_isa, 'ring': by_isa}}

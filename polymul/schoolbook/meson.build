by_isa = {'ref': files('ref.c'), 'neon': files('neon.c'), 'x86': files('x86.c')}
strategy = {'sources': {'kyber': by_isa, 'saber': by_isa, 'ntru': by_isa}}

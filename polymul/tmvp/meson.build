tmvp_sources = {}
foreach ring_name, ring : rings
  if ring['log_q'] == 0
    continue
  endif
  by_isa = {}
  foreach isa : ['ref', 'neon', 'x86']
    header = custom_target(output: f'@ring_name@-@isa@.h', kwargs: toeplitz[ring_name])
    by_isa += {isa: [files(isa + '.c'), header]}
  endforeach
  tmvp_sources += {ring_name: by_isa}
endforeach

# Every ring ends in the same leaves, so one ring lists them.
tmvp_leaves = custom_target(output: 'saber-leaves.h', kwargs: toeplitz['saber'])

strategy = {
  'sources': tmvp_sources,
  'kernels': {'saber': [files('kernels.c'), tmvp_leaves]},
  'absent': {'kyber': 'its splits wrap modulo 2^16, so q must be a power of two'},
}

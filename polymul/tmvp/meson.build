tmvp_sources = {}
foreach ring_name, ring : rings
  if ring['log_q'] == 0
    continue
  endif
  by_isa = {}
  foreach kind, isas : {'ref': ['ref'], 'neon': ['neon'], 'x86_wasm': ['x86', 'wasm']}
    header = custom_target(output: f'@ring_name@-@kind@.h', kwargs: toeplitz[ring_name])
    foreach isa : isas
      by_isa += {isa: [files(kind / 'multiplier.c'), header]}
    endforeach
  endforeach
  tmvp_sources += {ring_name: by_isa}
endforeach

# Every ring ends in the same leaves, so one ring lists them.
tmvp_leaves = custom_target(output: 'saber-leaves.h', kwargs: toeplitz['saber'])

strategy = {
  'sources': tmvp_sources,
  'kernels': {'saber': [files('kernels.c'), tmvp_leaves]},
}

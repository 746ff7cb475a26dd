tmvp_sources = {}
foreach plan_name, plan : plans
  writing = toeplitz[plan['ring']]
  writing += {'command': writing['command'] + [plan['recipe']]}
  words = [files('x86_wasm/multiplier.c'), custom_target(output: f'@plan_name@-x86_wasm.h', kwargs: writing)]
  wide = [words[0], custom_target(output: f'@plan_name@-avx512.h', kwargs: writing)]
  by_isa = {'x86': words, 'wasm': words, 'avx512': wide}
  foreach key, kind : {'ref': 'ref', 'neon': 'neon-a72', 'neon-sha3': 'neon-m1'}
    header = custom_target(output: f'@plan_name@-@kind@.h', kwargs: writing)
    by_isa += {key: [files(kind.split('-')[0] / 'multiplier.c'), header]}
  endforeach
  tmvp_sources += {plan_name: by_isa}
endforeach

# Every ring ends in the same leaves, so one ring lists them.
tmvp_leaves = []
foreach core : host_machine.cpu_family() == 'aarch64' ? ['a72', 'm1'] : []
  tmvp_leaves += custom_target(output: f'saber-leaves-@core@.h', kwargs: toeplitz['saber'])
endforeach

strategy = {
  'sources': tmvp_sources,
  'kernels': {'saber': [files('kernels.c'), tmvp_leaves]},
}

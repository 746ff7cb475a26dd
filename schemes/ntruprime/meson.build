prime_own = {}
prime_shared = {}
foreach name, set : sets
  if set['family'] != 'ntruprime'
    continue
  endif
  ring = set['ring']
  radices = custom_target(
    output: f'@ring@-radices.h',
    command: [python, files('generate/radices.py'), rings[ring]['n'].to_string(), rings[ring]['q'].to_string()],
    capture: true,
  )
  by_isa = {}
  shared = {'neon-sha3': [narrow_sources[ring]['neon-sha3'], inverse_sources[ring]['neon']]}
  foreach isa, inverse : inverse_sources[ring]
    by_isa += {isa: [radices, sort_sources[ring][isa], divstep_sources[ring][isa]]}
    shared += {isa: [narrow_sources[ring].get(isa, []), inverse]}
  endforeach
  prime_own += {name: by_isa}
  prime_shared += {ring: shared}
endforeach

vector_sources = files('kem.c', 'vector/mod_3.c', 'vector/pack.c', 'vector/sample.c', 'vector/short.c')

family = {
  'args': ternary_args,
  'headers': prime_own,
  'shared': prime_shared,
  'sources': {
    'ref': files('kem.c', 'ref/mod_3.c', 'ref/pack.c', 'ref/sample.c'),
    'neon': vector_sources,
    'wasm': vector_sources,
    'x86': vector_sources,
  },
  'kernels': files('kernels.c'),
}

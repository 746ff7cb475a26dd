ntru_sets = {}
ntru_own = {}
foreach name, set : sets
  if set['family'] != 'ntru'
    continue
  endif
  ntru_sets += {name: set}
  ring = set['ring']
  conjugates = custom_target(
    output: f'@ring@-conjugates.h',
    command: [python, '-m', 'schemes.ntru.generate', '@OUTPUT@', rings[ring]['n'].to_string()],
    env: codegen_env,
    depend_files: files('generate/__init__.py', 'generate/__main__.py', 'generate/conjugates.py'),
  )
  by_isa = {}
  foreach isa, steps : divstep_sources[ring]
    by_isa += {isa: [steps, isa == 'ref' ? [] : conjugates, name.contains('hps') ? sort_sources[ring][isa] : []]}
  endforeach
  ntru_own += {name: by_isa}
endforeach

vector_sources = files(
  'kem.c',
  'vector/invert_mod_2.c',
  'vector/invert_mod_3.c',
  'vector/lift.c',
  'vector/mod_3.c',
  'vector/mod_q.c',
  'vector/newton.c',
  'vector/pack.c',
  'vector/sample.c',
)

neon_wasm_sources = files('neon_wasm/fixed_type.c')

family = {
  'args': ternary_args,
  'headers': ntru_own,
  'shared': narrow_sources,
  'sources': {
    'ref': files(
      'kem.c',
      'ref/invert.c',
      'ref/lift.c',
      'ref/mod_3.c',
      'ref/mod_q.c',
      'ref/newton.c',
      'ref/pack.c',
      'ref/sample.c',
      'ref/trits.c',
    ),
    'neon': vector_sources + files('neon/binary.c', 'neon/trits.c') + neon_wasm_sources,
    'wasm': vector_sources + files('wasm/binary.c', 'wasm/trits.c') + neon_wasm_sources,
    'x86': vector_sources + files(
      'x86/binary.c',
      'x86/carryless.c',
      'x86/fixed_type.c',
      'x86/trits.c',
    ),
  },
  'kernels': files('kernels.c'),
}

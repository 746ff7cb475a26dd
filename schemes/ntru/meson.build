subdir('generate')

ntru_sets = {}
ntru_headers = {}
foreach name, set : sets
  if set['family'] != 'ntru'
    continue
  endif
  ntru_sets += {name: set}
  n = rings[set['ring']]['n'].to_string()
  headers = {}
  foreach kind : ['conjugates', 'phi', 'divsteps', 'sort']
    headers += {
      kind: custom_target(
        output: f'ntru@n@-@kind@.h',
        command: ntru_generator + [n],
        kwargs: ntru_generator_needs,
      ),
    }
  endforeach
  tables = [headers['conjugates'], headers['phi']]
  kernels = [headers['divsteps']] + (name.contains('hps') ? [headers['sort']] : [])
  ntru_headers += {name: {'neon': tables + kernels, 'x86': tables, 'wasm': tables}}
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

neon_wasm_sources = files('neon_wasm/divsteps.c', 'neon_wasm/fixed_type.c')

family = {
  # Otherwise the copies in an unrolled loop share their variables, and GCC moves vectors between them.
  'args': cc.get_id() == 'gcc' and host_machine.cpu_family() == 'aarch64' ? ['-fweb'] : [],
  'headers': ntru_headers,
  'shared': ntru_byte_sources,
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
      'ref/sort.c',
      'ref/trits.c',
    ),
    'neon': vector_sources + files('neon/binary.c', 'neon/sort.c', 'neon/trits.c') + neon_wasm_sources,
    'wasm': vector_sources + files('wasm/binary.c', 'wasm/trits.c', 'x86_wasm/sort.c') + neon_wasm_sources,
    'x86': vector_sources + files(
      'x86/binary.c',
      'x86/carryless.c',
      'x86/divsteps.c',
      'x86/fixed_type.c',
      'x86/trits.c',
      'x86_wasm/sort.c',
    ),
  },
  'kernels': files('kernels.c'),
}

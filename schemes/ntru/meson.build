subdir('generate')

ntru_sets = {}
foreach row : [
  ['hps2048509', 509, 1],
  ['hps2048677', 677, 3],
  ['hps4096821', 821, 5],
  ['hps40961229', 1229, 5],
  ['hrss701', 701, 3],
  ['hrss1373', 1373, 5],
]
  headers = {}
  foreach kind : ['conjugates', 'phi', 'divsteps', 'sort']
    headers += {
      kind: custom_target(
        output: 'ntru@0@-@1@.h'.format(row[1], kind),
        command: ntru_generator + [row[1].to_string()],
        kwargs: ntru_generator_needs,
      ),
    }
  endforeach
  tables = [headers['conjugates'], headers['phi']]
  kernels = [headers['divsteps']] + (row[0].startswith('hps') ? [headers['sort']] : [])
  ntru_sets += {
    'ntru-' + row[0]: {
      'ring': 'ntru@0@'.format(row[1]),
      'level': row[2],
      'hash': 'keccak',
      'headers': {'neon': tables + kernels, 'x86': tables, 'wasm': tables},
      'args': ['-DNTRU_HRSS=@0@'.format(row[0].startswith('hrss').to_int())],
      # In both Arm cycle models, tmvp has the least total of the three operations for every set.
      'fastest': {'ref': 'tmvp', 'neon': 'tmvp', 'x86': 'tmvp', 'wasm': 'tmvp'},
    },
  }
endforeach

subdir('bytes')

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

v128_sources = files('v128/divsteps.c', 'v128/fixed_type.c')

family = {
  'submitted': 'schoolbook',
  'extended': true,  # by carry-less products
  'sets': ntru_sets,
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
    'neon': vector_sources + files('neon/binary.c', 'neon/sort.c', 'neon/trits.c') + v128_sources,
    'wasm': vector_sources + files('wasm/binary.c', 'wasm/sort.c', 'wasm/trits.c') + v128_sources,
    'x86': vector_sources + files(
      'x86/binary.c',
      'x86/carryless.c',
      'x86/divsteps.c',
      'x86/fixed_type.c',
      'x86/sort.c',
      'x86/trits.c',
    ),
  },
  'kernels': files('kernels.c'),
}

# The modules of the npm package, and the one that holds kernels and products for the harness.

# Each implementation is in exactly one module, so the module that is timed is the one that ships.
# ML-KEM on its own multiplier stands apart, to be a small download. src/index.js follows this.
groups = ['ml-kem'] + families.keys()
module_backends = ['wasm-simd', 'ref']

module_rows = []
foreach row : implementation_rows
  if row.startswith('KR_IMPLEMENTATION')
    quoted = row.split('"')
    parts = quoted[1].split('/')
    group = parts[0].startswith('ml-kem') and parts[2] == 'ntt' ? 'ml-kem' : quoted[3]
    module_rows += ['#ifdef KR_MODULE_' + (group + '-' + parts[1]).underscorify(), row, '#endif']
  endif
endforeach
# For this folder's targets, it hides the library's whole list.
configure_file(
  input: '../schemes/rows.inc.in',
  output: 'implementations.inc',
  configuration: {'ROWS': '\n'.join(module_rows)},
)

# The stack lies below all data, so it traps when it overflows. src/kem.js wipes it.
module_args = ['-nostartfiles', '-Wl,--no-entry,--strip-all,--compress-relocations']
module_args += '-Wl,--stack-first,-z,stack-size=@0@,--export=__stack_pointer'.format(256 * 1024)
foreach name : [
  'find',
  'id',
  'public_key_bytes',
  'secret_key_bytes',
  'ciphertext_bytes',
  'shared_secret_bytes',
  'keygen_coin_bytes',
  'encaps_coin_bytes',
  'keygen_derand',
  'encaps_derand',
  'decaps',
]
  module_args += '-Wl,--export=kemrank_' + name
endforeach

modules = []
foreach group : groups
  foreach backend : module_backends
    modules += executable(
      f'@group@.@backend@',
      '../schemes/table.c',
      name_suffix: 'wasm',
      c_args: '-DKR_MODULE_' + f'@group@-@backend@'.underscorify(),
      include_directories: includes,
      link_with: libkemrank,
      link_args: module_args,
      build_by_default: false,
    )
  endforeach
endforeach
alias_target('wasm-modules', modules)

executable(
  'workloads',
  'harness/workloads.c',
  name_suffix: 'wasm',
  link_with: libprobe,
  dependencies: kemrank_internal,
  link_args: program_link_args + ['-mexec-model=reactor', '-Wl,--strip-debug'],
  build_by_default: false,
)

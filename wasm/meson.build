# The modules of the npm package, and the one that holds kernels and products for the harness.

# Each implementation is in exactly one module. A command links only those that it selects.
# ML-KEM on its own multiplier stands apart, to be a small download. src/index.js follows this.
groups = ['ml-kem'] + families.keys()
module_backends = ['wasm-simd', 'ref']

module_rows = []
foreach id, row : implementation_rows
  entry = manifest['implementations'][id]
  group = id.startswith('ml-kem') and entry['multiplier'] == 'ntt' ? 'ml-kem' : sets[entry['set']]['family']
  module = (group + '-' + entry['backend']).underscorify()
  module_rows += [f'#if defined(KR_MODULE_@module@) || defined(KR_EVERY_MODULE)', if_selected.format(id.underscorify(), row), '#endif']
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

wasm_modules = []
foreach group : groups
  foreach backend : module_backends
    wasm_modules += executable(
      f'@group@.@backend@',
      name_suffix: 'wasm',
      c_args: '-DKR_MODULE_' + f'@group@-@backend@'.underscorify(),
      dependencies: kemrank_selected,
      link_args: module_args,
      build_by_default: false,
    )
  endforeach
endforeach
alias_target('wasm-modules', wasm_modules)

executable(
  'workloads',
  'harness/workloads.c',
  name_suffix: 'wasm',
  c_args: '-DKR_EVERY_MODULE',
  link_with: libprobe,
  dependencies: libraries['-selected'],
  link_args: program_link_args + ['-mexec-model=reactor', '-Wl,--strip-debug'],
  build_by_default: false,
)

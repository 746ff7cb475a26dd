hash_constants = custom_target(
  output: 'hash_constants.h',
  command: [python, files('generate/hash_constants.py')],
  capture: true,
)

keccak_generator = files('generate/keccak_assembly.py')
keccak_generator_modules = files('generate/hash_constants.py', 'generate/keccak_round.py')

# Each back end's choice of sources.
keccak_sources = {
  'ref': files('keccak/permute.c', 'keccak/sponge.c'),
  'neon': files('keccak_x2/scheduler.c'),
  'x86': files('keccak_x2/scheduler.c'),
  'wasm': files('keccak_x2/scheduler.c'),
}
software_nineties = {
  'aes': 'nineties/aes_bitsliced.c',
  '256': 'nineties/sha2_compress.c',
  '512': 'nineties/sha2_compress.c',
}
armv8_nineties = software_nineties + {'aes': 'nineties/aes_armv8.c', '256': 'nineties/sha256_armv8.c'}
x86_nineties = software_nineties + {
  'aes': 'nineties/aes_x86.c',
  '256': ['nineties/sha256_x86.c', 'nineties/sha2_compress.c'],
}
nineties_sources = {
  'ref': software_nineties,
  'neon': software_nineties,
  'wasm-simd': software_nineties + {'256': 'nineties/sha2_wasm.c', '512': 'nineties/sha2_wasm.c'},
  'avx2': x86_nineties,
  'avx512': x86_nineties,
  'neon-aes': armv8_nineties,
  'neon-sha3': armv8_nineties + {'512': 'nineties/sha512_armv8.c'},
}

# The 90s sets share their primitives' kernels, so the first of them in this build lists them.
nineties_scope = ''
foreach name : ['kyber1024-90s', 'kyber768-90s', 'kyber512-90s']
  if get_option('sets').length() == 0 or name in get_option('sets')
    nineties_scope = name
  endif
endforeach

# The runners that each back end has, each defined as KR_COMMON_NAME(<runner>). A back end offers
# only the sets whose runner it has.
hash_runners = {}
foreach name, flags : backend_args
  parts = nineties_sources[name]
  units += [[f'nineties-@name@', files('nineties/runner.c', parts['aes']), flags]]
  if name == 'avx2'
    units += [['vaes-avx2', files(parts['aes']), flags + ['-mvaes', '-DKR_AES_WIDE']]]
  endif
  foreach bits : ['256', '512']
    sources = files('nineties/sha2.c', parts[bits]) + [hash_constants]
    units += [[f'sha@bits@-@name@', sources, flags + [f'-DKR_SHA2_BITS=@bits@']]]
  endforeach
  features = backends[name]['features']
  prefix = 'kr_common_' + name.underscorify()
  if nineties_scope != ''
    kernel_units += [[f'kernels-nineties-@name@', files('nineties/kernels.c'), flags]]
    kernel_rows += f'KR_KERNELS("@nineties_scope@", "@name@", "", @features@, @prefix@_nineties_kernels)'
  endif
  if name == 'neon-aes'
    hash_runners += {name: ['nineties']}
    continue
  endif

  isa = backends[name]['isa']
  sources = keccak_sources[isa] + [hash_constants]
  if isa == 'neon'
    sources += custom_target(
      output: 'keccak_@0@.S'.format(name.underscorify()),
      command: [python, '-B', keccak_generator, name],
      env: codegen_env,
      depend_files: [codegen_sources, keccak_generator_modules],
      capture: true,
    )
  elif isa != 'ref'
    permute = files('keccak_x2/permute.c') + [hash_constants]
    foreach width : {'avx2': [1, 4], 'avx512': [1, 4, 8], 'wasm-simd': [1, 2]}[name]
      args = flags + [f'-DKR_KECCAK_WIDTH=@width@']
      if width == 4  # sum the parities as written in the source
        args += cc.get_supported_arguments('-fno-tree-reassoc')
      endif
      units += [[f'keccak-x@width@-@name@', permute, args]]
    endforeach
  endif
  # GCC would vectorise the scheduler's moves of single words, at a loss.
  units += [[f'keccak-@name@', sources, flags + (isa == 'x86' ? ['-fno-tree-vectorize'] : [])]]
  kernel_units += [[f'kernels-keccak-@name@', files('keccak/kernels.c'), flags]]
  kernel_rows += f'KR_KERNELS("keccak", "@name@", "", @features@, @prefix@_keccak_kernels)'
  hash_runners += {name: ['keccak', 'nineties']}
endforeach

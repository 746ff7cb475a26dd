hash_constants = custom_target(
  output: 'hash_constants.h',
  command: [python, files('generate/hash_constants.py')],
  capture: true,
)

# Each back end's `keccak` runner and its flags, and the permutations that it calls. On NEON the
# `timed` permutations are slower in the cycle model, and only the harness links them.
in_step = files('keccak_x2/scheduler.c')
staggered = files('keccak_x2/neon/staggered.c')
# GCC would vectorise the runners' moves of single words, at a loss.
single_words = ['-fno-tree-vectorize']
keccaks = {
  'ref': {'runner': files('keccak/ref/permute.c', 'keccak/ref/sponge.c'), 'args': []},
  'neon': {'runner': files('keccak_x2/neon/serial.c'), 'args': [], 'used': ['x1'], 'timed': ['x2', 'x3']},
  'neon-rdm': {
    'runner': staggered,
    'args': single_words + ['-DKR_KECCAK_FAST_LANES=1'],
    'used': ['x1', 'staggered'],
    'timed': ['x2', 'x3'],
  },
  'neon-sha3': {
    'runner': staggered,
    'args': ['-DKR_KECCAK_FAST_LANES=2'],
    'used': ['x1', 'x2', 'staggered'],
    'timed': ['x3'],
  },
  'avx2': {'runner': in_step, 'args': single_words, 'widths': [1, 4]},
  'avx512': {'runner': in_step, 'args': single_words, 'widths': [1, 4, 8]},
  'wasm-simd': {'runner': in_step, 'args': [], 'widths': [1, 2]},
}
keccak_generator = files('generate/keccak_assembly.py')
keccak_generator_parts = files('generate/hash_constants.py', 'generate/keccak_orders.toml', 'generate/keccak_round.py')

software_nineties = {
  'aes': 'nineties/aes_bitsliced.c',
  '256': 'nineties/ref/sha2.c',
  '512': 'nineties/ref/sha2.c',
}
armv8_nineties = software_nineties + {'aes': 'nineties/neon/aes.c', '256': 'nineties/neon/sha256.c'}
x86_nineties = software_nineties + {
  'aes': 'nineties/x86/aes.c',
  '256': ['nineties/x86/sha256.c', 'nineties/ref/sha2.c'],
}
nineties_sources = {
  'ref': software_nineties,
  'neon': software_nineties,
  'wasm-simd': software_nineties + {'256': 'nineties/wasm/sha2.c', '512': 'nineties/wasm/sha2.c'},
  'avx2': x86_nineties,
  'avx512': x86_nineties,
  'neon-aes': armv8_nineties,
  'neon-sha3': armv8_nineties + {'512': 'nineties/neon/sha512.c'},
}

# The runners that each back end has, each defined as KR_COMMON_NAME(<runner>) by the unit
# <runner>-<back end> and those that go with it.
hash_runners = {}
foreach name : backend_args.keys()
  hash_runners += {name: backends[name]['hashes']}
endforeach

foreach name, flags : backend_args
  if name not in nineties_sources
    continue
  endif
  chosen = nineties_sources[name]
  runner = f'nineties-@name@'
  units += [[runner, files('nineties/runner.c', chosen['aes']), flags]]
  if name == 'avx2'
    units += [['vaes-avx2', files(chosen['aes']), flags + ['-mvaes', '-DKR_AES_WIDE'], runner]]
  endif
  foreach bits : ['256', '512']
    sources = files('nineties/sha2.c', chosen[bits]) + [hash_constants]
    units += [[f'sha@bits@-@name@', sources, flags + [f'-DKR_SHA2_BITS=@bits@'], runner]]
  endforeach
  kernel_units += [[f'kernels-nineties-@name@', files('nineties/kernels.c'), flags]]
endforeach

foreach name, flags : backend_args
  if name not in keccaks
    continue
  endif
  keccak = keccaks[name]
  token = name.underscorify()
  sources = {'used': keccak['runner'] + [hash_constants], 'timed': files('keccak/kernels.c')}
  if backends[name]['isa'] == 'neon'
    sources += {'timed': sources['timed'] + in_step}
    foreach role : ['used', 'timed']
      assembly = custom_target(
        output: f'keccak_@role@_@token@.S',
        command: [python, keccak_generator, name, keccak[role]],
        env: codegen_env,
        depend_files: [codegen_sources, keccak_generator_parts],
        capture: true,
      )
      sources += {role: sources[role] + [assembly]}
    endforeach
  endif
  foreach width : keccak.get('widths', [])
    args = flags + [f'-DKR_KECCAK_WIDTH=@width@']
    if width == 4  # sum the parities as written in the source
      args += cc.get_supported_arguments('-fno-tree-reassoc')
    endif
    units += [[f'keccak-x@width@-@name@', files('keccak_x2/x86_wasm/permute.c') + [hash_constants], args, f'keccak-@name@']]
  endforeach
  units += [[f'keccak-@name@', sources['used'], flags + keccak['args']]]
  kernel_units += [[f'kernels-keccak-@name@', sources['timed'], flags + keccak['args']]]
endforeach

hash_constants = custom_target(
  output: 'hash_constants.h',
  command: [python, files('generate/hash_constants.py')],
  capture: true,
)

# For each back end and choice of lanes: the `keccak` runner, its flags, and the permutations that it
# calls. manifest/library.toml names the same choices.
serial = files('keccak_x2/serial.c')
in_step = files('keccak_x2/scheduler.c')
staggered = files('keccak_x2/neon/staggered.c')
# GCC would vectorise the runners' moves of single words, at a loss.
single_words = ['-fno-tree-vectorize']
x1 = {'runner': serial, 'args': [], 'calls': ['x1']}
x2 = {'runner': in_step, 'args': ['-DKR_KECCAK_LANES=2'], 'calls': ['x1', 'x2']}
x3 = {'runner': in_step, 'args': [], 'calls': ['x1', 'x2', 'x3']}
x4 = {'runner': in_step, 'args': single_words + ['-DKR_KECCAK_LANES=4'], 'calls': ['x1', 'x4']}
x8 = {'runner': in_step, 'args': single_words, 'calls': ['x1', 'x4', 'x8']}
one_fast = ['-DKR_KECCAK_FAST_LANES=1']
two_fast = ['-DKR_KECCAK_FAST_LANES=2']
keccaks = {
  'ref': {'': {'runner': files('keccak/ref/permute.c', 'keccak/ref/sponge.c'), 'args': [], 'calls': []}},
  'neon': {'x1': x1, 'x2': x2, 'x3': x3},
  'neon-rdm': {
    'x1': x1,
    'x2': x2 + {'args': single_words + x2['args']},
    'x3': x3 + {'args': single_words},
    'staggered': {'runner': staggered, 'args': single_words + one_fast, 'calls': ['x1', 'staggered']},
  },
  'neon-sha3': {
    'x1': x1,
    'x2': x2,
    'x3': x3,
    'staggered': {'runner': staggered, 'args': two_fast, 'calls': ['x1', 'x2', 'staggered']},
  },
  'avx2': {'x1': x1, 'x4': x4},
  'avx512': {'x1': x1, 'x4': x4, 'x8': x8},
  'wasm-simd': {'x1': x1, 'x2': x2},
}
keccak_generators = {'neon': files('generate/keccak_assembly.py'), 'x86': files('generate/keccak_x86.py')}
keccak_generator_parts = files(
  'generate/hash_constants.py',
  'generate/keccak_orders.toml',
  'generate/keccak_round.py',
  'generate/keccak_x86_round.py',
)

software_nineties = {
  'aes': 'nineties/aes_bitsliced.c',
  '256': 'nineties/ref/sha2.c',
  '512': 'nineties/ref/sha2.c',
}
armv8_nineties = software_nineties + {'aes': 'nineties/neon/aes.c', '256': 'nineties/neon/sha256.c'}
x86_nineties = {
  'aes': 'nineties/x86/aes.c',
  '256': ['nineties/x86/sha2.c', 'nineties/x86/sha256.c'],
  '512': 'nineties/x86/sha2.c',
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
  if backends[name]['isa'] == 'x86'
    units += [[f'vaes-@name@', files(chosen['aes']), flags + ['-mvaes', '-DKR_AES_WIDE'], runner]]
  endif
  foreach bits : ['256', '512']
    # x86/sha2.c pads its own blocks, so x86 needs this only for SHA-NI.
    padding = backends[name]['isa'] == 'x86' and bits == '512' ? [] : 'nineties/sha2.c'
    sources = files(padding, chosen[bits]) + [hash_constants]
    units += [[f'sha@bits@-@name@', sources, flags + [f'-DKR_SHA2_BITS=@bits@'], runner]]
  endforeach
  kernel_units += [[f'kernels-nineties-@name@', files('nineties/kernels.c'), flags]]
endforeach

# The lanes that most sets have give KR_COMMON_NAME(keccak). Any others give
# KR_COMMON_NAME(keccak_in_<lanes>), and go with the unit other-lanes-<back end>, as do the permutations
# that only they call. The library holds those only if a tuning chooses them.
other_lanes = []
keccak_permutations = {}
foreach name, flags : backend_args
  if name not in keccaks
    continue
  endif
  choices = keccaks[name]
  usual = backends[name]['lanes']
  symbol = 'kr_common_@0@_keccak'.format(name.underscorify())
  units += [[f'keccak-@name@', choices[usual]['runner'] + [hash_constants], flags + choices[usual]['args']]]

  chosen = []
  foreach unused, entry : manifest['implementations']
    if entry['backend'] == name and entry['lanes'] not in chosen + ['', usual]
      chosen += entry['lanes']
    endif
  endforeach
  # The kernels time every permutation, and SHAKE in the most lanes that advance in step.
  permutations = []
  widest = usual
  foreach lanes, choice : choices
    widest = choice['runner'] == in_step ? lanes : widest
    foreach call : choice['calls']
      permutations += call in permutations ? [] : [call]
    endforeach
  endforeach
  keccak_permutations += {name: permutations}
  args = flags + choices.get('staggered', {'args': []})['args']
  args += '-DKR_KECCAK_IN_STEP=' + (widest == usual ? symbol : f'@symbol@_in_@widest@')
  kernel_units += [[f'kernels-keccak-@name@', files('keccak/kernels.c'), args]]

  others = []
  foreach lanes, choice : choices
    if lanes != usual and lanes in chosen + [widest]
      renames = [f'-D@symbol@=@symbol@_in_@lanes@', f'-D@symbol@_stack=@symbol@_in_@lanes@_stack']
      others += [[f'keccak-in-@lanes@-@name@', choice['runner'] + [hash_constants], flags + choice['args'] + renames, f'other-lanes-@name@']]
    endif
  endforeach
  foreach call : permutations
    args = flags
    if backends[name]['isa'] in keccak_generators and '-DKR_SIMDE' not in flags
      sources = custom_target(
        output: f'keccak_@call@_@name@.S'.replace('-', '_'),
        command: [python, keccak_generators[backends[name]['isa']], name, call],
        env: codegen_env,
        depend_files: [codegen_sources, keccak_generator_parts],
        capture: true,
      )
    else
      sources = files('keccak_x2/vector/permute.c') + [hash_constants]
      args += '-DKR_KECCAK_WIDTH=' + call.substring(1)
    endif
    if call in choices[usual]['calls']
      units += [[f'keccak-@call@-@name@', sources, args, f'keccak-@name@']]
    else
      others += [[f'keccak-@call@-@name@', sources, args, f'other-lanes-@name@']]
    endif
  endforeach
  other_lanes += others.length() > 0 ? [name] : []
  units += chosen.length() > 0 ? others : []
  kernel_units += chosen.length() > 0 ? [] : others
endforeach

toom_generator = []
foreach module : ['__init__', '__main__', 'arithmetic', 'chains', 'neon', 'ref', 'routines', 'steps', 'strided', 'vectors', 'x86_wasm']
  toom_generator += files('generate' / module + '.py')
endforeach

toom_writing = {'env': codegen_env, 'depend_files': [codegen_sources, toom_generator]}
toom_command = [python, '-m', 'polymul.toom.generate', '@OUTPUT@']
shapes = {}
foreach ring_name, ring : rings
  shape = [ring_name]
  foreach value : [ring['n'], (ring['n'] + 31) / 32 * 32, ring['q'], ring['wrap'], ring['max_terms'], ring['max_small']]
    shape += value.to_string()
  endforeach
  shapes += {ring_name: shape}
endforeach

# The building blocks depend only on the arithmetic, so NTRU's rings take Saber's.
blocks = {}
foreach ring_name : ['kyber', 'saber']
  command = [toom_command, 'blocks', shapes[ring_name]]
  blocks += {ring_name: custom_target(output: f'@ring_name@_blocks.h', command: command, kwargs: toom_writing)}
endforeach

toom_sources = {}
toom_kernels = {}
foreach plan_name, plan : plans
  headers = {}
  foreach target : ['ref', 'a72', 'm1', 'x86_wasm']
    command = [toom_command, target, shapes[plan['ring']], plan['recipe']]
    headers += {target: custom_target(output: f'@plan_name@_@target@.h', command: command, kwargs: toom_writing)}
  endforeach
  sources = {}
  kernels = {}
  foreach key, target : {'ref': 'ref', 'neon': 'a72', 'neon-sha3': 'm1', 'x86': 'x86_wasm', 'wasm': 'x86_wasm'}
    on_neon = key.startswith('neon')
    sources += {key: [files((on_neon ? 'neon' : target) / 'multiplier.c'), headers[target]]}
    own_blocks = blocks[rings[plan['ring']]['log_q'] == 0 ? 'kyber' : 'saber']
    kernels += {key: [files('kernels.c'), headers[target], on_neon ? own_blocks : []]}
  endforeach
  toom_sources += {plan_name: sources}
  toom_kernels += {plan_name: kernels}
endforeach

strategy = {'sources': toom_sources, 'plan_kernels': toom_kernels}

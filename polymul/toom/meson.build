toom_generator = []
foreach module : ['__init__', '__main__', 'arithmetic', 'chains', 'neon', 'ref', 'routines', 'steps', 'strided', 'vectors', 'x86_wasm']
  toom_generator += files('generate' / module + '.py')
endforeach

toom_sources = {}
toom_kernels = {}
foreach plan_name, plan : plans
  ring_name = plan['ring']
  ring = rings[ring_name]
  shape = [ring_name]
  foreach value : [ring['n'], (ring['n'] + 31) / 32 * 32, ring['q'], ring['wrap'], ring['max_terms'], ring['max_small']]
    shape += value.to_string()
  endforeach
  headers = {}
  foreach target : ['ref', 'a72', 'm1', 'x86_wasm'] + (plan_name in ['kyber', 'saber'] ? ['blocks'] : [])
    headers += {
      target: custom_target(
        output: f'@plan_name@_@target@.h',
        command: [python, '-m', 'polymul.toom.generate', '@OUTPUT@', target, get_option('toom_base'), shape, plan['recipe']],
        env: codegen_env,
        depend_files: [codegen_sources, toom_generator],
      ),
    }
  endforeach
  toom_sources += {
    plan_name: {
      'ref': [files('ref/multiplier.c'), headers['ref']],
      'neon': [files('neon/multiplier.c'), headers['a72']],
      'neon-sha3': [files('neon/multiplier.c'), headers['m1']],
      'x86': [files('x86_wasm/multiplier.c'), headers['x86_wasm']],
      'wasm': [files('x86_wasm/multiplier.c'), headers['x86_wasm']],
    },
  }
  # The building blocks depend only on the arithmetic, so NTRU's rings take Saber's.
  if 'blocks' in headers
    blocks = headers['blocks']
  endif
  vector_headers = host_machine.cpu_family() == 'aarch64' ? [headers['a72'], headers['m1'], blocks] : [headers['x86_wasm']]
  toom_kernels += {plan_name: [files('kernels.c'), headers['ref'], vector_headers]}
endforeach

strategy = {'sources': toom_sources, 'kernels': toom_kernels}

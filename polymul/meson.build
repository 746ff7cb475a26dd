rings = manifest['rings']
ring_args = {}
foreach name, ring : rings
  args = ['-DKR_RING=' + name, '-DKR_RING_TITLE="@0@"'.format(name)]
  foreach field : ['n', 'q', 'log_q', 'wrap', 'max_terms', 'max_small', 'max_weight', 'needs_full']
    args += '-DKR_@0@=(@1@)'.format(field.to_upper(), ring[field])
  endforeach
  ring_args += {name: args}
  units += [['ring-' + name, files('ring.c'), args]]
endforeach

# Sets `kyber_domain_sources`, per ISA: what every multiplier of Kyber's ring relies on.
subdir('kyber_domain')

# Sets `toeplitz`: the generator that `tmvp` shares with narrow/.
subdir('tmvp/generate')
subdir('narrow')

# A strategy's folder has a strategy.toml, and sets `strategy`, a dictionary with these keys:
#   sources  {family or ring: {ISA: sources}}, which define the table KR_RING_NAME(<strategy>)
#   kernels  optional, {family or ring: sources}, which define KR_RING_NAME(<strategy>_kernels)
#   plan_kernels  optional, {plan: {ISA: sources}}, in place of `kernels`
# A strategy that follows recipes keys its sources by plan. It finds them in `plans`,
# {name: {ring, recipe}}: one for each recipe that a tuning or an id gives.
multipliers = {}
foreach name, unused : manifest['strategies']
  plans = {}
  foreach plan_name, plan : manifest['plans']
    plans += plan['strategy'] == name ? {plan_name: plan} : {}
  endforeach
  subdir(name)
  multipliers += {name: strategy}
endforeach

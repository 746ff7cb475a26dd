# A family's folder sets `family`, a dictionary with these keys:
#   submitted  the multiplier of the submission's reference code
#   sources    {ISA: sources}, compiled per set and back end; they define KR_SET_NAME(scheme)
#   shared     optional, {ISA: sources} or {ring: {ISA: sources}}, compiled per ring and back end
#   kernels    optional, sources that define KR_SET_NAME(kernels)
#   sets       {name: {ring, level, hash, args, fastest}}, where `hash` names a runner and
#              `fastest` maps a back end or an ISA to its default multiplier
families = {}
foreach name : ['kyber', 'saber', 'ntru']
  subdir(name)
  families += {name: family}
endforeach

ring_units = []
foreach family_name, family : families
  foreach set_name, set : family['sets']
    if get_option('sets').length() > 0 and set_name not in get_option('sets')
      continue
    endif
    ring = set['ring']

    foreach name, strategy : multipliers
      absent = strategy.get('absent', {})
      reason = absent.get(ring, absent.get(family_name, ''))
      if reason != ''
        implementation_rows += f'KR_ABSENT("@set_name@", "@name@", "@reason@")'
      endif
    endforeach

    foreach backend_name, flags : backend_args
      backend = backends[backend_name]
      isa = backend['isa']
      if isa not in family['sources'] or set['hash'] not in hash_runners.get(backend_name, [])
        continue
      endif
      token = backend_name.underscorify()
      features = backend['features']
      ring_flags = flags + ring_args[ring]
      set_flags = ring_flags + set['args'] + ['-DKR_SET=' + set_name.underscorify()]
      set_symbol = 'kr_@0@_@1@'.format(set_name.underscorify(), token)

      # Sets that share a ring share its units, and the first of them lists its kernels.
      first_of_ring = f'@ring@-@token@' not in ring_units
      ring_units += f'@ring@-@token@'
      shared = family.get('shared', {})
      shared = shared.get(ring, shared).get(isa, [])
      if ring == 'kyber'
        shared += kyber_domain_sources[isa]
      endif
      if first_of_ring and shared.length() > 0
        units += [[f'shared-@ring@-@token@', shared, ring_flags]]
      endif

      units += [[f'scheme-@set_name@-@token@', family['sources'][isa], set_flags]]
      if 'kernels' in family
        kernel_units += [[f'kernels-@set_name@-@token@', family['kernels'], set_flags]]
        kernel_rows += f'KR_KERNELS("@set_name@", "@backend_name@", "", @features@, @set_symbol@_kernels)'
      endif

      fastest = set['fastest'].get(backend_name, set['fastest'][isa])
      rows = []
      foreach name, strategy : multipliers
        sources = strategy['sources'].get(ring, strategy['sources'].get(family_name, {}))
        if isa not in sources
          continue
        endif
        symbol = f'kr_@ring@_@token@_@name@'
        kernels = strategy.get('kernels', {})
        kernels = kernels.get(ring, kernels.get(family_name, []))
        if first_of_ring
          units += [[f'@name@-@ring@-@token@', sources[isa], ring_flags]]
          if kernels.length() > 0
            kernel_units += [[f'kernels-@name@-@ring@-@token@', kernels, ring_flags]]
            kernel_rows += f'KR_KERNELS("@set_name@", "@backend_name@", "@name@", @features@, @symbol@_kernels)'
          endif
        endif
        row = 'KR_IMPLEMENTATION("@0@", "@1@", "@2@", @3@, @4@, @5@_scheme, @6@, kr_common_@7@_@8@)'.format(
          f'@set_name@/@backend_name@/@name@',
          family_name,
          family['submitted'],
          set['level'],
          features,
          set_symbol,
          symbol,
          token,
          set['hash'],
        )
        rows = name == fastest ? [row] + rows : rows + [row]
      endforeach
      implementation_rows += rows
    endforeach
  endforeach
endforeach

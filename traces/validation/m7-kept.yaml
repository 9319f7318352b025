# The same with signatures kept. 220,000 more tiles a second were dropped: 0.397 of one target's 9248 at 60 fps.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [2168, 1080]}
  depth: {format: d32f, size: [2168, 1080]}
  albedo: {format: rgba8, size: [2168, 1080]}
  normal: {format: rgb10a2, size: [2168, 1080]}
  art: {format: astc_6x6, size: [2048, 2048], mips: 12}
frames:
  - commands:
      - pass: gbuffer
        color:
          - {resource: albedo, load: clear, store: store, unchanged: 0.397}
          - {resource: normal, load: clear, store: store}
        depth: {resource: depth, load: clear, store: store}
        draws: [{triangles: 260000, culled: 0.5, overdraw: 2, textures: [art]}]
      - pass: lighting
        color:
          - {resource: screen, load: dont_care, store: store}
          - {resource: albedo, load: load, store: dont_care}
          - {resource: normal, load: load, store: dont_care}
        depth: {resource: depth, load: load, store: dont_care}
        draws: [{fullscreen: true, depth_test: off, fetch: [albedo, normal, depth], writes: [screen]}]
      - {present: screen}

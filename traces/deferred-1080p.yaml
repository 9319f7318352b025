# A textbook 1080p deferred frame, render targets only: the draws have no material textures and next to no
# geometry. docs/examples.md sets its bytes beside the usual back-of-the-envelope table.
gpumem_trace: 1
resources:
  albedo:   {format: rgba8, size: &screen [1920, 1080]}
  normal:   {format: rgba8, size: *screen}
  material: {format: rgba8, size: *screen}
  motion:   {format: rgba8, size: *screen}
  depth:    {format: d32f, size: *screen}
  shadow:   {format: d16, size: [2048, 2048], layers: 4}
  ao:       {format: r8, size: [960, 540]}
  hdr:      {format: rgba16f, size: *screen}
  down:     {format: rgba16f, size: [960, 540], mips: 5}
  up:       {format: rgba16f, size: [960, 540], mips: 5}
  history:  {format: rgba16f, size: *screen}
  resolved: {format: rgba16f, size: *screen}
  screen:   {format: rgba8, size: *screen}
frames:
  - commands:
      - pass: gbuffer
        color:
          - {resource: albedo, load: clear}
          - {resource: normal, load: clear}
          - {resource: material, load: clear}
          - {resource: motion, load: clear}
        depth: {resource: depth, load: clear}
        draws: [{fullscreen: true}]
      - {pass: shadow 0, depth: {resource: shadow, layer: 0, load: clear}, draws: [{fullscreen: true}]}
      - {pass: shadow 1, depth: {resource: shadow, layer: 1, load: clear}, draws: [{fullscreen: true}]}
      - {pass: shadow 2, depth: {resource: shadow, layer: 2, load: clear}, draws: [{fullscreen: true}]}
      - {pass: shadow 3, depth: {resource: shadow, layer: 3, load: clear}, draws: [{fullscreen: true}]}
      - pass: ssao
        color: [{resource: ao, load: dont_care}]
        draws: [{fullscreen: true, textures: [depth, normal]}]
      - pass: lighting
        color: [{resource: hdr, load: dont_care}]
        draws:
          - fullscreen: true
            textures:
              - {resource: albedo, at: pixel}
              - {resource: normal, at: pixel}
              - {resource: material, at: pixel}
              - {resource: motion, at: pixel}
              - {resource: depth, at: pixel}
              - {resource: shadow, layer: 0}
              - {resource: shadow, layer: 1}
              - {resource: shadow, layer: 2}
              - {resource: shadow, layer: 3}
              - ao
      - pass: bloom down 0
        color: [{resource: down, mip: 0, load: dont_care}]
        draws: [{fullscreen: true, textures: [hdr]}]
      - pass: bloom down 1
        color: [{resource: down, mip: 1, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 0}]}]
      - pass: bloom down 2
        color: [{resource: down, mip: 2, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 1}]}]
      - pass: bloom down 3
        color: [{resource: down, mip: 3, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 2}]}]
      - pass: bloom down 4
        color: [{resource: down, mip: 4, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 3}]}]
      - pass: bloom up 4
        color: [{resource: up, mip: 4, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 4}]}]
      - pass: bloom up 3
        color: [{resource: up, mip: 3, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 3}, {resource: up, mip: 4}]}]
      - pass: bloom up 2
        color: [{resource: up, mip: 2, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 2}, {resource: up, mip: 3}]}]
      - pass: bloom up 1
        color: [{resource: up, mip: 1, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 1}, {resource: up, mip: 2}]}]
      - pass: bloom up 0
        color: [{resource: up, mip: 0, load: dont_care}]
        draws: [{fullscreen: true, textures: [{resource: down, mip: 0}, {resource: up, mip: 1}]}]
      - pass: taa
        color: [{resource: resolved, load: dont_care}]
        draws: [{fullscreen: true, textures: [hdr, history, motion]}]
      - pass: tone mapping
        color: [{resource: screen, load: dont_care}]
        draws: [{fullscreen: true, textures: [resolved, {resource: up, mip: 0}]}]
      - {present: screen}

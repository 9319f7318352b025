# The trap raised in that change's review: A samples B between two rewrites of B, the second of them a copy.
gpumem_trace: 1
resources:
  a:     {format: rgba8, size: [1920, 1080]}
  b:     {format: rgba8, size: [1920, 1080]}
  decal: {format: rgba8, size: [64, 64]}
frames:
  - commands:
      - {pass: b1, color: [{resource: b, load: clear}], draws: [{rect: [0, 0, 64, 64]}]}
      - {pass: a1, color: [{resource: a, load: clear}], draws: [{rect: [0, 0, 64, 64], textures: [b]}]}
      - {copy: stamp, from: decal, to: {resource: b, rect: [0, 0, 64, 64]}}
      - {pass: a2, color: [{resource: a}], draws: [{rect: [64, 0, 64, 64], textures: [b]}]}
      - {present: a}

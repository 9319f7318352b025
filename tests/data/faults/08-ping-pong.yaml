# PPSSPP switched back and forth between two targets: github.com/hrydgard/ppsspp/pull/12242
# The size is ours.
gpumem_trace: 1
resources:
  a: {format: rgba8, size: [1920, 1080]}
  b: {format: rgba8, size: [1920, 1080], keep: true}
frames:
  - commands:
      - {pass: a1, color: [{resource: a, load: clear}], draws: [{rect: [0, 0, 64, 64]}]}
      - {pass: b1, color: [{resource: b, load: clear}], draws: [{rect: [0, 0, 64, 64]}]}
      - {pass: a2, color: [{resource: a}], draws: [{rect: [64, 0, 64, 64]}]}
      - {pass: b2, color: [{resource: b}], draws: [{rect: [64, 0, 64, 64]}]}
      - {present: a}

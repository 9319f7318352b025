# Dolphin waited for the GPU to go idle for each small copy to RAM: github.com/dolphin-emu/dolphin/pull/7539
# The frame and its size are ours.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [1280, 720]}
frames:
  - cpu_time: 1ms
    commands:
      - {pass: world, color: [{resource: screen, load: clear}], draws: [{triangles: 2000, overdraw: 4, blend: true}]}
      - {readback: {resource: screen, rect: [0, 0, 4, 4]}, mode: sync}
      - {pass: effects, color: [{resource: screen}], draws: [{triangles: 2000, overdraw: 4, blend: true}]}
      - {present: screen}

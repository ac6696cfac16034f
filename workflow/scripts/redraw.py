from eulac.benchmark.published import redraw

redraw()

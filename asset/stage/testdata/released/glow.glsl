void keelSurface(KeelPoint p, inout KeelSurface s) { s.emission += p.parameters[0].rgb; }

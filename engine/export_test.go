package engine

// OnTheTestsDevice spares an example the compiling of shaders.
func OnTheTestsDevice(config Config) Config {
	config.Share, config.Settings = shared, plain()
	return config
}

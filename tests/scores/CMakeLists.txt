pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
tarrean_suite(model PkgConfig::libzip)

# A thin wrapper around CMake. Extra options go in CMAKE_FLAGS, as in: make test CMAKE_FLAGS=-DWICK_SANITIZE=ON

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
build = cmake --build $(BUILD) --parallel $(JOBS) --target

.PHONY: wick demo tapes disks package vsix windows test-windows test test-arm64 benchmark fuzz configure clean

wick demo tapes disks package: configure
	$(build) $@

package: wick

# WICK names an executable to take the schema and the version from, instead of building one.
vsix: $(if $(WICK),,wick)
	npm --prefix editor/vscode ci --ignore-scripts --no-audit --no-fund
	node editor/vscode/package.ts $(or $(WICK),$(BUILD)/wick) $(BUILD)/wick.vsix

test: configure
	scripts/install-packages test
	$(build) all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

# The cross build takes the firmware embedder from the native one. WINDOWS_CMAKE_FLAGS are its own options.
windows: configure
	scripts/install-packages windows
	scripts/fetch-windows-dependencies $(BUILD)-windows
	$(build) embed_firmware
	cmake -S . -B $(BUILD)-windows -G Ninja --toolchain cmake/windows/Toolchain.cmake \
	    -DWICK_EMBED_FIRMWARE='$(abspath $(BUILD))/bench/embed_firmware' $(WINDOWS_CMAKE_FLAGS)
	cmake --build $(BUILD)-windows --parallel $(JOBS) --target package

test-windows: windows
	scripts/install-packages wine
	$(build) all
	scripts/test-windows $(BUILD) $(BUILD)-windows/wick.exe $(ONLY)

# Cross-compiles for 64-bit ARM Linux, and runs the tests under qemu-user.
test-arm64:
	scripts/install-packages arm64
	scripts/create-arm64-sysroot $(BUILD)-arm64/sysroot
	cmake -S . -B $(BUILD)-arm64 -G Ninja --toolchain cmake/Arm64.cmake $(CMAKE_FLAGS)
	cmake --build $(BUILD)-arm64 --parallel $(JOBS)
	ctest --test-dir $(BUILD)-arm64 --parallel $(JOBS) --output-on-failure --no-tests=error

benchmark: wick
	scripts/install-packages test
	PYTHONPATH=tests python3 -m benchmarks --wick $(BUILD)/wick $(ONLY)

fuzz: wick
	scripts/install-packages fuzz
	cmake -S . -B $(BUILD)-fuzz -G Ninja --toolchain cmake/Clang.cmake -DWICK_FUZZ=ON -DWICK_LARGE_UNITS=ON
	cmake --build $(BUILD)-fuzz --parallel $(JOBS) --target wick_fuzz
	scripts/fuzz $(BUILD)/wick $(BUILD)-fuzz $(ONLY)

configure:
	@scripts/install-packages $(if $(findstring WICK_PLAYER=OFF,$(CMAKE_FLAGS)),build,player)
	@test -f $(BUILD)/build.ninja -a -z '$(CMAKE_FLAGS)' || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)

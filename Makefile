# make          builds build/querent
# make demo     answers questions about a sample shop with a local model
# make test     runs the tests in JOBS=2 processes (ARGS= goes to pytest);
#               SANITIZE=1 runs them under ASan and UBSan,
#               and SANITIZE=thread runs those of concurrency under ThreadSanitizer
# make lint     checks formatting, lints and layers; make format rewrites the formatting
# make test-trino runs the tests on Trino, which needs Java and 1 GB of memory
# make llama    installs llama-server, for the local model
# make duckdb   installs DuckDB's library, for DuckDB, CSV and Parquet files
# make bench    times the SQL front end, compiled metrics and MCP
# make fuzz     fuzzes the SQL front end (SECONDS=900)

ifeq ($(SANITIZE),thread)
BUILD := build/threads
BUILD_OPTIONS := -DQUERENT_SANITIZE_THREADS=ON
SELECTION := -m concurrent
else
BUILD := $(if $(SANITIZE),build/sanitize,build)
BUILD_OPTIONS := -DQUERENT_SANITIZE=$(if $(SANITIZE),ON,OFF)
endif
VENV := build/venv/bin
NPM := PATH="$(CURDIR)/build/node/bin:$$PATH" npm --silent --prefix tests/clients
SECONDS ?= 900
JOBS ?= 2
C_FILES = $(shell find src tests bench -name node_modules -prune -o -name '*.[ch]' -print)

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
build = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) >/dev/null && cmake --build $(1) --target $(3)

.PHONY: all demo test test-trino lint format llama duckdb bench fuzz clean

all:
	@scripts/setup.sh build
	@$(call build,build,,querent)

llama:
	@scripts/install-llama.sh

duckdb:
	@scripts/install-duckdb.sh

demo: all duckdb
	@scripts/demo.sh

test: llama duckdb
	@scripts/setup.sh build test python node
	@$(call build,$(BUILD),$(BUILD_OPTIONS),test_programs)
	@QUERENT_BUILD=$(BUILD) $(VENV)/pytest -n $(JOBS) --dist loadfile $(SELECTION) $(ARGS)

test-trino:
	@scripts/install-trino.sh
	@QUERENT_TEST_TRINO=$${QUERENT_TEST_TRINO:-1} $(MAKE) --no-print-directory test JOBS=0 ARGS="-k trino $(ARGS)"

lint:
	@scripts/setup.sh build clang python node
	@$(call build,build/lint,-DQUERENT_WERROR=ON,test_programs bench_bind bench_chart)
	@clang-format --dry-run --Werror $(C_FILES)
	@$(VENV)/ruff format --check . && $(VENV)/ruff check .
	@$(NPM) run lint
	@shellcheck scripts/*.sh .ci/run
	@$(VENV)/python tests/tools/check_layers.py
	@echo $(filter %.c,$(C_FILES)) | xargs -n 8 -P "$$(getconf _NPROCESSORS_ONLN)" \
		clang-tidy --quiet -p build/lint --extra-arg=-Itests/c --extra-arg=-fno-caret-diagnostics

format:
	@scripts/setup.sh clang python node
	@clang-format -i $(C_FILES) && $(VENV)/ruff format . && $(NPM) run format

bench:
	@scripts/setup.sh build python node
	@$(VENV)/pip install --quiet -r bench/requirements.txt
	@$(call build,build,,querent bench_bind)
	@$(VENV)/python bench/parse_and_bind.py
	@$(VENV)/python bench/metrics.py
	@PATH="$(CURDIR)/build/node/bin:$$PATH" $(VENV)/python bench/mcp_speed.py

fuzz:
	@scripts/setup.sh build clang
	@$(call build,build/fuzz,-DCMAKE_C_COMPILER=clang -DQUERENT_SANITIZE=ON -DQUERENT_FUZZ=ON,fuzz_sql)
	@python3 tests/fuzz/seed.py build/fuzz/corpus build/fuzz/words
	@cd build/fuzz && G_SLICE=always-malloc ./fuzz_sql corpus -dict=words -max_len=2048 -timeout=10 \
		-max_total_time=$(SECONDS)

clean:
	rm -rf build

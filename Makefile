# make          builds build/querent
# make demo     answers questions about a sample shop with a local model
# make test     runs the tests (SANITIZE=1 for ASan and UBSan; ARGS= goes to pytest)
# make lint     checks formatting, lints and layers; make format rewrites the formatting
# make llama    installs llama-server, for the local model
# make bench    times the SQL front end and compiled metrics; make fuzz fuzzes it (SECONDS=900)

BUILD := $(if $(SANITIZE),build/sanitize,build)
VENV := build/venv/bin
SECONDS ?= 900
C_FILES = $(shell find src tests bench -name '*.[ch]')

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
build = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) >/dev/null && cmake --build $(1) --target $(3)

.PHONY: all demo test lint format llama bench fuzz clean

all:
	@scripts/setup.sh build
	@$(call build,build,,querent)

llama:
	@scripts/install-llama.sh

demo: all
	@scripts/demo.sh

test: llama
	@scripts/setup.sh build test python
	@$(call build,$(BUILD),-DQUERENT_SANITIZE=$(if $(SANITIZE),ON,OFF),test_programs)
	@QUERENT_BUILD=$(BUILD) $(VENV)/pytest $(ARGS)

lint:
	@scripts/setup.sh build clang python
	@$(call build,build/lint,-DQUERENT_WERROR=ON,test_programs bench_bind bench_chart)
	@clang-format --dry-run --Werror $(C_FILES)
	@$(VENV)/ruff format --check . && $(VENV)/ruff check .
	@shellcheck scripts/*.sh .ci/run
	@$(VENV)/python tests/tools/check_layers.py
	@echo $(filter %.c,$(C_FILES)) | xargs -n 8 -P "$$(getconf _NPROCESSORS_ONLN)" \
		clang-tidy --quiet -p build/lint --extra-arg=-Itests/c --extra-arg=-fno-caret-diagnostics

format:
	@scripts/setup.sh clang python
	@clang-format -i $(C_FILES) && $(VENV)/ruff format .

bench:
	@scripts/setup.sh build python
	@$(VENV)/pip install --quiet -r bench/requirements.txt
	@$(call build,build,,querent bench_bind)
	@$(VENV)/python bench/parse_and_bind.py
	@$(VENV)/python bench/metrics.py

fuzz:
	@scripts/setup.sh build clang
	@$(call build,build/fuzz,-DCMAKE_C_COMPILER=clang -DQUERENT_SANITIZE=ON -DQUERENT_FUZZ=ON,fuzz_sql)
	@python3 tests/fuzz/seed.py build/fuzz/corpus build/fuzz/words
	@cd build/fuzz && G_SLICE=always-malloc ./fuzz_sql corpus -dict=words -max_len=2048 -timeout=10 \
		-max_total_time=$(SECONDS)

clean:
	rm -rf build

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
EXPORT := $(BIN)/python -m plumbline_export
BUILT := server/plumbline/extension
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/plumbline-tests/tools
export PATH := $(PATH):$(TOOLS)/bin

# option NAME VARIABLE gives `--NAME "value"` if the variable was set on make's command line.
option = $(if $(filter command line,$(origin $2)),--$1 "$($2)")
needs = $(if $($1),"$($1)",$(error Say which with $1=$2))

.PHONY: install run test programs lint extension zip types train export-onnx export-gguf evaluate evaluate-masks \
	indicators grid evaluate-methods evaluate-sides evaluate-pages evaluate-explanations \
	load wheel bench bench-gpu

install: $(VENV)/.full $(VENV)/.llama extension/node_modules/.tools
	@$(MAKE) --no-print-directory extension

run: $(VENV)/.base extension
	@$(BIN)/plumbline serve --setup

test: install programs
	$(BIN)/pytest $(ARGS)

programs:
	@bash tests/install-programs "$(TOOLS)"

lint: $(VENV)/.full extension/node_modules/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd extension && npm run --silent lint
	$(BIN)/python -m plumbline.protocol | (cd extension && node types.mjs) | diff - extension/src/shared/api.ts

types: $(VENV)/.base extension/node_modules/.tools
	$(BIN)/python -m plumbline.protocol | (cd extension && node types.mjs > src/shared/api.ts)

extension: extension/node_modules/.build
	@cd extension && npm run --silent build

zip: extension/node_modules/.tools
	@$(MAKE) --no-print-directory extension
	cd extension && NO_UPDATE_NOTIFIER=1 npx web-ext lint --no-config-discovery -s ../$(BUILT)/firefox
	cd extension && for browser in chromium firefox; do NO_UPDATE_NOTIFIER=1 npx web-ext build --no-config-discovery \
		-s ../$(BUILT)/$$browser -a ../dist -n plumbline-$$browser.zip --overwrite-dest || exit; done

train: $(VENV)/.full
	$(EXPORT) train-$(or $(ROLE),text) --data $(call needs,DATA,DIR) $(call option,out,OUT) $(call option,mask,MASK) \
		$(call option,base,BASE) $(call option,teacher,TEACHER) $(call option,tagger,TAGGER) $(call option,seed,SEED) \
		$(ARGS)

indicators: $(VENV)/.full
	@$(BIN)/plumbline setup
	$(EXPORT) indicators --data $(call needs,DATA,DIR) $(call option,out,OUT) $(ARGS)

grid: $(VENV)/.full
	@$(BIN)/plumbline setup
	@$(EXPORT) grid --data $(call needs,DATA,DIR) $(call option,preset,PRESET) $(call option,out,OUT) $(ARGS)

export-onnx: $(VENV)/.full
	$(EXPORT) onnx $(call needs,MODEL,DIR) $(call option,out,OUT) $(call option,biased,BIASED)

export-gguf: $(VENV)/.full $(VENV)/.llama
	$(EXPORT) gguf $(call needs,MODEL,NAME) $(call option,out,OUT) $(call option,quantisation,QUANTISATION)

evaluate: $(VENV)/.full
	@$(EXPORT) evaluate --data $(call needs,DATA,DIR) $(call option,model,MODEL) $(call option,split,SPLIT) $(ARGS)

evaluate-methods: $(VENV)/.full
	@$(BIN)/plumbline setup
	@$(EXPORT) methods --data $(call needs,DATA,DIR) $(call option,split,SPLIT) $(ARGS)

evaluate-sides: $(VENV)/.full
	@$(EXPORT) sides --data $(call needs,DATA,DIR) $(ARGS)

evaluate-masks: $(VENV)/.full
	@$(EXPORT) masks --data $(call needs,DATA,DIR) $(ARGS)

evaluate-pages: $(VENV)/.full extension
	@$(EXPORT) pages --data $(call needs,DATA,DIR) $(call option,split,SPLIT)

evaluate-explanations: $(VENV)/.full
	@$(BIN)/plumbline setup
	@$(EXPORT) explanations --data $(call needs,DATA,DIR) $(call option,split,SPLIT) $(call option,out,OUT) $(ARGS)

load: $(VENV)/.full
	@$(BIN)/plumbline setup
	@$(EXPORT) load $(ARGS)

wheel: $(VENV)/.base
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .

bench: $(VENV)/.bench
	@$(BIN)/plumbline setup
	@$(EXPORT) bench $(call option,data,DATA) $(ARGS)

bench-gpu: $(VENV)/.full
	@$(EXPORT) gpu $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# A reader needs neither PyTorch nor the test tools.
$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.full: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[export,dev]"
	@touch $(VENV)/.base $@

$(VENV)/.bench: $(VENV)/.full
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	@touch $@

$(VENV)/.llama: | $(VENV)/.full
	$(BIN)/plumbline setup --no-models
	@touch $@

extension/node_modules/.build: extension/package-lock.json
	@command -v npm >/dev/null || { echo "Building the extension needs Node 20 or later: https://nodejs.org"; exit 1; }
	cd extension && npm ci --omit=dev --no-audit --no-fund --loglevel=error
	@touch $@

extension/node_modules/.tools: extension/package-lock.json
	cd extension && npm ci --no-audit --no-fund --loglevel=error
	@touch extension/node_modules/.build $@

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: install demo lint test

install: $(READY)

# torch goes first, so that its pin, and any CPU-only index given in TORCH_INDEX, decide the build.
$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) "$$(grep '^torch==' constraints.txt)"
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -c 'import en_core_web_sm' 2>/dev/null \
		|| $(BIN)/python -m spacy download en_core_web_sm 2>/dev/null \
		|| $(MAKE) parser-from-conda-forge
	$(BIN)/longcheck download
	touch $@

.PHONY: parser-from-conda-forge
parser-from-conda-forge:
	@echo "spaCy's downloader failed: taking its English model from conda-forge"
	rm -rf .venv/parser
	conda=$$(command -v micromamba || command -v mamba || command -v conda) \
		|| { echo "that needs micromamba, mamba or conda" >&2; exit 1; }; \
	"$$conda" create --quiet --yes --prefix "$(CURDIR)/.venv/parser" --override-channels --channel conda-forge \
		--no-deps 'spacy-model-en_core_web_sm=3.8'
	find .venv/parser -name 'en_core_web_sm*' -prune -type d \
		-exec cp -R {} "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" ';'
	rm -rf .venv/parser

demo: $(READY)
	$(BIN)/longcheck check samples/answer.md --sources samples/sources --html build/report.html --json build/report.json

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/longcheck download --languages zh
	$(BIN)/pytest $(if $(PACKS),--packs=$(PACKS))

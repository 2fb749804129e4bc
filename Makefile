PYTHON ?= python3
BIN := .venv/bin
# A target that lists $(WITH)name gets that extra of pyproject.toml installed, and no other.
WITH := .venv/.with-

.PHONY: book pdf test quick lint lab axe assignments grades marking reports merge remove results peers peers-compiled peers-torch backbone bench clean

book: $(WITH)book
	$(BIN)/jupyter-book build -W --keep-going .
	@echo "Open this file in a browser: $(CURDIR)/_build/html/index.html"

pdf: $(WITH)book
	@command -v latexmk >/dev/null && command -v xelatex >/dev/null || \
		{ echo "The PDF needs XeLaTeX and latexmk. tools/pdf-packages.txt lists Debian's packages."; exit 1; }
	LATEXMKOPTS="-silent -halt-on-error" $(BIN)/jupyter-book build -W --keep-going --builder pdflatex .
	@echo "The PDF is $(CURDIR)/_build/latex/salient-object-detection.pdf"

# The tests in tests/book make a clean build of their own.
test: $(WITH)test
	$(BIN)/pytest -n auto

quick: $(WITH)quick
	$(BIN)/pytest -n auto -q -m "not optional" $(addprefix --ignore=tests/,book coursework tools)

lint: $(WITH)lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: book
	$(BIN)/python -m tools.lab

# Students choose these names, so neither make nor the shell may expand them.
unexport SUBMISSIONS STUDENT INTO
quoted = '$(subst ','\'',$(value $(1)))'
# An option for `python -m coursework`, if its variable is set.
option = $(if $($(2)),--$(1) "$($(2))")

assignments: $(WITH)coursework
	$(BIN)/python -m coursework assignments $(call option,course,COURSE)

grades: $(WITH)coursework
	$(if $(value SUBMISSIONS),,$(error Name a folder or zip: make grades SUBMISSIONS=downloads.zip))
	$(BIN)/python -m coursework grades $(call quoted,SUBMISSIONS) $(call option,course,COURSE) \
		$(if $(value STUDENT),--student=$(call quoted,STUDENT)) \
		$(call option,roster,ROSTER) $(call option,assignment,ASSIGNMENT) $(call option,seed,SEED) \
		$(call option,seconds,TIME_LIMIT) $(call option,megabytes,MEMORY_LIMIT)

marking reports: $(WITH)coursework
	$(BIN)/python -m coursework $@ $(call option,course,COURSE)

merge remove: $(WITH)coursework
	$(BIN)/python -m coursework $@ $(call option,course,COURSE) $(call option,assignment,ASSIGNMENT) \
		-- $(if $(value STUDENT),$(call quoted,STUDENT)) $(if $(value INTO),$(call quoted,INTO))

results: $(WITH)measure peers
	$(BIN)/python -m tools.results $(RUNS)
	$(if $(RUNS),,$(BIN)/python -m tools.uses && $(BIN)/python -m tools.ablation)
	$(if $(RUNS),,$(BIN)/python -m tools.audit)
	$(if $(RUNS),,$(BIN)/python -m tools.learned_study && $(BIN)/python -m tools.backbone_outputs)

# Peers live apart from our dependencies: one is GPL, and another pins old versions.
peers: .venv/peers/.installed
.venv/peers/.installed: benchmarks/peers.txt | $(BIN)/pip
	$(BIN)/python -m pip install --upgrade --no-deps --target .venv/peers -r benchmarks/peers.txt
	touch $@

peers-compiled: $(WITH)measure peers
	$(BIN)/python -m pip install cython setuptools wheel
	$(BIN)/python -m pip install --upgrade --no-deps --no-build-isolation --target .venv/peers -r benchmarks/peers-compiled.txt

peers-torch: peers
	$(BIN)/python -m pip install --upgrade --no-deps --target .venv/peers -r benchmarks/peers-torch.txt

# No test downloads the learned method's weights. Those that need them skip until this has run.
backbone: $(WITH)learned
	$(BIN)/python -c "from salient_lib.methods.learned import load_weights; load_weights()"

# The accessibility checker that tests/book runs in Chromium.
axe: | $(BIN)/pip
	npm install --no-save --no-audit --no-fund --prefix .venv/axe axe-core@4

bench: $(WITH)bench peers
	$(BIN)/python -m benchmarks

clean:
	rm -rf _build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(WITH)%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -e ".[$*]"
	touch $@

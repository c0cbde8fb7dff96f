@echo off
rem Makes .venv with screenbot in it. "scripts\setup dev" adds the tools for testing.
setlocal
cd /d "%~dp0.."
set "stamp=.venv\installed-%~1.toml"
set "wanted=."
if not "%~1"=="" set "wanted=.[%~1]"
if not defined PYTHON set "PYTHON=py"
if exist .venv\Scripts\python.exe goto check

"%PYTHON%" -c "import sys; sys.exit(sys.version_info < (3, 11))"
if not errorlevel 1 goto create
echo screenbot needs Python 3.11 or newer. Install it, or set PYTHON to its path. 1>&2
exit /b 1

:create
"%PYTHON%" -m venv .venv
if errorlevel 1 exit /b 1

:check
rem The stamp is a copy of the dependencies as they were installed.
if not exist "%stamp%" goto install
.venv\Scripts\python.exe -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:]))" pyproject.toml "%stamp%"
if not errorlevel 1 exit /b 0

:install
echo Installing screenbot and its Python packages into .venv 1>&2
.venv\Scripts\python.exe -m pip install --quiet --no-compile --prefer-binary --disable-pip-version-check --editable "%wanted%"
if errorlevel 1 exit /b 1
copy /y pyproject.toml "%stamp%" >nul
exit /b 0

@echo off
rem Sets everything up and runs the tests. Those that need an X display are skipped.
setlocal
call "%~dp0setup.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
set "PATH=%CD%\.venv\Scripts;%PATH%"
.venv\Scripts\python.exe -m pytest --numprocesses 2 --dist loadfile %*
exit /b %errorlevel%

@echo off
rem Sets everything up, then plays half a minute each of Snake and Tetris, and leaves a GIF of each
rem in out\. Arguments go to "screenbot demo" instead: scripts\demo versus --seconds 60
setlocal
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
set "screenbot=%~dp0..\.venv\Scripts\screenbot.exe"
if "%~1"=="" goto both
"%screenbot%" demo %*
exit /b %errorlevel%

:both
"%screenbot%" demo snake --seconds 30 --video "%~dp0..\out\snake.gif" --force
if errorlevel 1 exit /b 1
"%screenbot%" demo tetris --seconds 30 --video "%~dp0..\out\tetris.gif" --force
exit /b %errorlevel%

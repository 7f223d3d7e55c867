FROM python:3.12.4-slim
ENV PORT=8080
USER app

FROM python:3.12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends libexpat1 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir "uv>=0.10" \
    && useradd --create-home --uid 1000 natuke \
    && install -d -o natuke -g natuke -m 700 /data /cache

WORKDIR /app
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project --no-cache --compile-bytecode
COPY . .
RUN uv sync --frozen --no-dev --no-editable --no-cache --compile-bytecode

USER natuke
WORKDIR /data
ENV PATH=/app/.venv/bin:$PATH NATUKE_HOME=/data NATUKE_CACHE=/cache
EXPOSE 8000
ENTRYPOINT ["natuke"]
CMD ["up", "--host", "0.0.0.0", "--port", "8000", "--no-workers"]

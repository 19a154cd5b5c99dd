# The TIRA submission. docs/submitting.md explains the build arguments.
ARG BASE=python:3.11-slim-bookworm

# TIRA's --compile-from-code gives no build arguments, so this stage reads tira.yml itself.
FROM ${BASE} AS choice
ARG PIP_FIND_LINKS=
COPY docker/requirements.txt /
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi \
    && python3 -m venv /venv && /venv/bin/pip install --quiet -c /requirements.txt pyyaml
ARG DEVICE=
ARG MODEL=
ARG MOUNTED=
COPY . /context
RUN /venv/bin/python /context/docker/choose.py /context /chosen

FROM ${BASE}
ARG PIP_FIND_LINKS=
COPY --from=choice /chosen/packages /opt/setup
RUN --mount=type=secret,id=ca sh /opt/setup/install.sh

# TIRA mounts models into this cache, so the baked ones lie there too, readable by any user.
# Only the download code is copied for this step, so that other code changes reuse its layer.
ENV PATH=/opt/venv/bin:$PATH HF_HUB_CACHE=/root/.cache/huggingface/hub
COPY pan_detector/errors.py /opt/setup/pan_detector/
COPY pan_detector/files/checksums.py pan_detector/files/places.py /opt/setup/pan_detector/files/
COPY pan_detector/system/settings.py /opt/setup/pan_detector/system/
COPY pan_detector/networks/hub.py pan_detector/networks/spec.py /opt/setup/pan_detector/networks/
COPY --from=choice /chosen/download /opt/setup
RUN --mount=type=secret,id=ca --mount=type=secret,id=hf_token \
    if [ -s /run/secrets/ca ]; then export SSL_CERT_FILE=/run/secrets/ca; fi \
    && export HF_TOKEN_PATH=/run/secrets/hf_token HF_HUB_DISABLE_XET=1 HF_HUB_DISABLE_SHARED_BLOBS=1 \
    && python /opt/setup/fetch_models.py /opt/setup/model "$(cat /opt/setup/mounted)" \
    && chmod -R a+rX /root

# A plug-in's packages cannot change a pinned version.
COPY --from=choice /chosen/plugin-packages /opt/setup/plugins
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi \
    && cd /opt/setup && if [ -f plugins/requirements.txt ]; then \
        cat ./*.txt > plugins/pins && pip install --no-cache-dir -c plugins/pins -r plugins/requirements.txt; \
    fi

COPY --from=choice /chosen/own /opt/pan-detector
COPY examples /opt/pan-detector/examples
COPY docker/pan-detector /usr/local/bin/
COPY entrypoint.py /opt/pan-detector/
COPY pan_detector /opt/pan-detector/pan_detector
RUN python -m compileall -q /opt/pan-detector/pan_detector \
    && chmod -R a+rX /opt/pan-detector \
    && echo /opt/pan-detector > "$(python -c 'import site; print(site.getsitepackages()[0])')/pan_detector.pth" \
    && chmod a+rx /usr/local/bin/pan-detector

# The texts that evidence quotes go into /opt/pan-detector/quotations. A failed download is only a warning.
ARG PAN_DETECTOR_MIRROR=
COPY docker/fetch_quotations.py /opt/setup/
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export REQUESTS_CA_BUNDLE=/run/secrets/ca; fi \
    && PAN_DETECTOR_CACHE=/opt/pan-detector python /opt/setup/fetch_quotations.py \
    && chmod -R a+rX /opt/pan-detector/quotations

# With these, nothing is looked up, and no library needs a home folder or a user name.
ENV HF_HUB_OFFLINE=1 USER=pan-detector \
    NUMBA_CACHE_DIR=/tmp/numba TORCHINDUCTOR_CACHE_DIR=/tmp
ENTRYPOINT ["python", "/opt/pan-detector/entrypoint.py", "$inputDataset/dataset.jsonl", "$outputDir"]

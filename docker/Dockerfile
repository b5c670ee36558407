FROM python:3.11-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home goldread \
    && install -d -o goldread -m 700 /data

USER goldread
ENV GOLDREAD_HOME=/data HF_HOME=/data/encoders
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["goldread"]
CMD ["serve", "--host", "0.0.0.0"]

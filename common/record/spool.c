#include "record/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/diag.h"

bool spool_open(struct spool *spool)
{
    const char *folder = getenv("TMPDIR");
    *spool = (struct spool){folder && *folder ? folder : "/tmp"};
    struct buf path = {0};
    buf_printf(&path, "%s/cg-record.XXXXXX", spool->folder);
    spool->file = mkstemp(path.data);
    bool ok = (spool->file >= 0 && unlink(path.data) == 0 &&
               fcntl(spool->file, F_SETFD, FD_CLOEXEC) == 0) ||
              diag_error((struct place){spool->folder},
                         "cannot create a temporary file: %s; set TMPDIR to another directory",
                         strerror(errno));
    buf_free(&path);
    return ok;
}

int spool_add(struct spool *spool, struct span bytes, struct spool_pieces *pieces)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written =
            pwrite(spool->file, bytes.data + done, bytes.size - done, (off_t)(spool->size + done));
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    VEC_PUSH(*pieces, (struct spool_piece){spool->size, bytes.size});
    spool->size += bytes.size;
    return 0;
}

bool spool_copy(const struct spool *spool, const struct spool_pieces *pieces, struct output *out)
{
    for (size_t i = 0; i < pieces->count; i++) {
        struct spool_piece piece = pieces->at[i];
        char *room = buf_room(&out->buf, piece.size);
        if (pread(spool->file, room, piece.size, (off_t)piece.offset) != (ssize_t)piece.size)
            return diag_error((struct place){spool->folder}, "cannot read the temporary file: %s",
                              strerror(errno));
        out->buf.size += piece.size;
        output_step(out);
    }
    return true;
}

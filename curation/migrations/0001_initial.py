import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import pgvector.django.bit
import pgvector.django.indexes
import pgvector.django.sparsevec
import pgvector.django.vector
import uuid
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models
from pgvector.django import VectorExtension


# A decision may move to the paper that its own was joined with, and go with a demo paper. Nothing else changes it.
APPEND_ONLY = """
CREATE FUNCTION keep_decision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - 'paper_id' = to_jsonb(OLD) - 'paper_id' THEN
        RETURN NEW;
    ELSIF TG_OP = 'DELETE' AND (SELECT demo FROM curation_paper WHERE id = OLD.paper_id) THEN
        RETURN OLD;
    END IF;
    RAISE EXCEPTION 'Decisions are append-only' USING ERRCODE = 'restrict_violation';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON curation_decision FOR EACH ROW EXECUTE FUNCTION keep_decision();
"""


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        VectorExtension(),
        TrigramExtension(),
        migrations.CreateModel(
            name='Dictionary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField(unique=True)),
                ('xml', models.BinaryField()),
                ('size', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Curator'), (3, 'Reviewer'), (4, 'Admin')])),
                ('expires', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Lead',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('identity', models.CharField(max_length=64, unique=True)),
                ('kind', models.CharField(choices=[('name-bioactivity', 'Activity of a compound'), ('species-bioactivity', 'Activity of a species'), ('species-name', 'Compound in a species')], max_length=20)),
                ('source', models.TextField()),
                ('value', models.TextField()),
                ('likelihood', models.FloatField()),
                ('importance', models.FloatField()),
                ('why', models.JSONField(help_text="Each path's text, and the ids of its papers.")),
                ('mark', models.CharField(blank=True, choices=[('starred', 'Starred'), ('dismissed', 'Dismissed')], max_length=10)),
                ('current', models.BooleanField(default=True, help_text='A marked lead is kept after it has left the list.')),
            ],
        ),
        migrations.CreateModel(
            name='Paper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('doi', models.TextField(blank=True)),
                ('title', models.TextField(blank=True)),
                ('authors', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), blank=True, default=list, size=None)),
                ('journal', models.TextField(blank=True)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('techniques', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('demo', models.BooleanField(default=False)),
                ('imported', models.BooleanField(default=False)),
                ('double', models.BooleanField(default=False)),
                ('flag', models.CharField(blank=True, choices=[('needs_work', 'Needs work'), ('off_topic', 'Not about natural products')], max_length=12)),
                ('finished', models.DateTimeField(null=True)),
                ('uncertainty', models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Vocabulary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(unique=True)),
                ('loaded', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.TextField(primary_key=True, serialize=False)),
                ('queue', models.TextField()),
                ('seen', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Curator'), (3, 'Reviewer'), (4, 'Admin')], default=1)),
                ('queue_order', models.CharField(choices=[('informative', 'Most to learn from'), ('easy', 'Easiest first'), ('date', 'Oldest upload first')], default='date', max_length=12)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('methods', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ('folds', models.PositiveSmallIntegerField(default=1)),
                ('year', models.PositiveSmallIntegerField(help_text='Set for a test of the leads: the last year trained on.', null=True)),
                ('table', models.JSONField(help_text="The later links and their importance, in Dyport's columns.", null=True)),
                ('report', models.TextField(blank=True, help_text="The report's body, as HTML.")),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('checksum', models.CharField(max_length=64)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('paper', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='curation.paper')),
                ('gzipped', models.BinaryField(help_text='A Document as JSON, which browsers are sent as it is.')),
                ('profile', models.JSONField()),
                ('concepts', models.JSONField(default=dict, help_text="Its enriched graph's weights, by kind and label.")),
                ('concept_vector', pgvector.django.sparsevec.SparseVectorField(dimensions=16777216, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Offer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.PositiveIntegerField()),
                ('packed', models.BinaryField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='offers', to='curation.paper')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('text', models.TextField()),
                ('note', models.BooleanField(default=False)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='curation.paper')),
            ],
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('wording', models.JSONField(default=dict, help_text='By field: imported cells that differ from their term, until edited.')),
                ('version', models.PositiveIntegerField(default=0)),
                ('evidence', models.JSONField(help_text='text, page, and paragraph, start and end or, if imported, curator and date', null=True)),
                ('modified', models.DateTimeField(auto_now=True)),
                ('part', models.TextField(blank=True)),
                ('voucher', models.TextField(blank=True)),
                ('strain', models.TextField(blank=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='curation.paper')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.import')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Record',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('wording', models.JSONField(default=dict, help_text='By field: imported cells that differ from their term, until edited.')),
                ('version', models.PositiveIntegerField(default=0)),
                ('evidence', models.JSONField(help_text='text, page, and paragraph, start and end or, if imported, curator and date', null=True)),
                ('modified', models.DateTimeField(auto_now=True)),
                ('label', models.TextField(blank=True)),
                ('presence', models.CharField(choices=[('isolated', 'Isolated'), ('detected', 'Detected'), ('cited', 'Cited')], default='isolated', max_length=8)),
                ('percentage', models.FloatField(null=True)),
                ('classes', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None)),
                ('smiles', models.TextField(blank=True)),
                ('inchikey', models.CharField(blank=True, db_index=True, max_length=27)),
                ('formula', models.TextField(blank=True)),
                ('pattern', pgvector.django.bit.BitField(help_text='Screens for substructures.', length=1024, null=True)),
                ('morgan', pgvector.django.bit.BitField(help_text='Measures similarity.', length=1024, null=True)),
                ('descriptors', models.JSONField(default=dict, help_text="By NuBBE's column name, as text.")),
                ('comment', models.TextField(blank=True)),
                ('code', models.TextField(blank=True, help_text='Its number in the database that it was imported from.')),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='curation.paper')),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='derivatives', to='curation.record')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.import')),
                ('sample', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='records', to='curation.sample')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Stage',
            fields=[
                ('number', models.PositiveIntegerField(primary_key=True, serialize=False)),
                ('live', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('seconds', models.FloatField()),
                ('topics_file', models.TextField()),
                ('ranker_file', models.TextField()),
                ('held_back', models.TextField(blank=True)),
                ('counts', models.JSONField(help_text='papers, trained, topics, nodes and edges')),
                ('scored', models.PositiveIntegerField()),
                ('figures', models.JSONField(help_text='By property: papers, pairs, hits@k and mrr')),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.AddField(
            model_name='paper',
            name='offered_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='curation.stage'),
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('property', models.CharField(choices=[('name', 'name'), ('bioactivity', 'bioactivity'), ('species', 'species'), ('site', 'site'), ('type', 'type')], max_length=12)),
                ('value', models.TextField()),
                ('key', models.TextField()),
                ('proposal', models.JSONField(help_text='For an activity that the trees lack: where it may belong.', null=True)),
                ('definition', models.JSONField(help_text='The parent and attributes that a person confirmed.', null=True)),
                ('modified', models.DateTimeField(auto_now=True, db_index=True)),
                ('described', models.BooleanField(db_index=True, default=False)),
                ('lineage', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, help_text='All that it is a kind or part of, folded.', size=None)),
                ('family', models.TextField(blank=True)),
                ('taxon_id', models.PositiveIntegerField(null=True)),
                ('geonames_id', models.PositiveIntegerField(null=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('merged_into', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term')),
                ('root', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='synonyms', to='curation.term')),
            ],
        ),
        migrations.CreateModel(
            name='StageNode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=12)),
                ('key', models.TextField()),
                ('vector', pgvector.django.vector.VectorField(dimensions=384)),
                ('tie', models.BinaryField()),
                ('degree', models.PositiveIntegerField()),
                ('topics', django.contrib.postgres.fields.ArrayField(base_field=models.PositiveIntegerField(), default=list, size=None)),
                ('terms', django.contrib.postgres.fields.ArrayField(base_field=models.PositiveBigIntegerField(), default=list, size=None)),
                ('place', django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), default=list, help_text="A paper's x and y on the map, from 0 to 1.", size=None)),
                ('paper', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='nodes', to='curation.paper')),
                ('stage', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='nodes', to='curation.stage')),
                ('term', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='curation.term')),
            ],
        ),
        migrations.AddField(
            model_name='sample',
            name='host',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term'),
        ),
        migrations.AddField(
            model_name='sample',
            name='site',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term'),
        ),
        migrations.AddField(
            model_name='sample',
            name='species',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term'),
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('wording', models.JSONField(default=dict, help_text='By field: imported cells that differ from their term, until edited.')),
                ('version', models.PositiveIntegerField(default=0)),
                ('evidence', models.JSONField(help_text='text, page, and paragraph, start and end or, if imported, curator and date', null=True)),
                ('modified', models.DateTimeField(auto_now=True)),
                ('outcome', models.CharField(choices=[('active', 'Active'), ('weak', 'Weak'), ('inactive', 'Inactive')], default='active', max_length=8)),
                ('target', models.TextField(blank=True)),
                ('measure', models.TextField(blank=True)),
                ('relation', models.CharField(blank=True, choices=[('=', '='), ('<', '<'), ('>', '>'), ('≤', '≤'), ('≥', '≥'), ('~', '~')], max_length=2)),
                ('value', models.FloatField(null=True)),
                ('unit', models.TextField(blank=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='curation.paper')),
                ('record', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='curation.record')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.import')),
                ('sample', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='results', to='curation.sample')),
                ('activity', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term')),
            ],
        ),
        migrations.AddField(
            model_name='record',
            name='name',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term'),
        ),
        migrations.AddField(
            model_name='record',
            name='type',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.term'),
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('property', models.CharField(choices=[('name', 'name'), ('bioactivity', 'bioactivity'), ('species', 'species'), ('site', 'site'), ('type', 'type')], max_length=12)),
                ('verdict', models.CharField(choices=[('accept', 'accepted'), ('reject', 'rejected'), ('withdraw', 'withdrew')], max_length=8)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('batch', models.UUIDField(default=uuid.uuid4)),
                ('undoes', models.UUIDField(null=True)),
                ('settles', models.BooleanField(default=False, help_text='It overrules both curators of a doubly curated paper.')),
                ('reason', models.CharField(blank=True, choices=[('cited', 'Only cited'), ('assay', 'Assay organism, control or reagent'), ('inactive', 'Tested, but inactive'), ('misread', 'Misread or misspelt'), ('unrecorded', 'True, but not recorded')], max_length=12)),
                ('evidence', models.JSONField(help_text='text, page, paragraph, start and end', null=True)),
                ('probability', models.FloatField(null=True)),
                ('stage', models.PositiveIntegerField(help_text='0 for the starting weights; null if never suggested.', null=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='decisions', to=settings.AUTH_USER_MODEL)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='decisions', to='curation.import')),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='curation.paper')),
                ('term', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='decisions', to='curation.term')),
            ],
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('accepted', models.BooleanField()),
                ('decision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='curation.decision')),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='curation.paper')),
                ('term', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='annotations', to='curation.term')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('name', models.TextField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('sha256', models.CharField(db_index=True, max_length=64)),
                ('stored', models.TextField()),
                ('size', models.PositiveBigIntegerField()),
                ('given_doi', models.TextField(null=True)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('reading', 'Reading'), ('ready', 'Ready'), ('failed', 'Failed'), ('duplicate', 'Duplicate'), ('supplement', 'Supplement')], db_index=True, default='queued', max_length=12)),
                ('error', models.TextField(blank=True)),
                ('demo', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='uploads', to='curation.paper')),
            ],
        ),
        migrations.AddField(
            model_name='paper',
            name='file',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='curation.upload'),
        ),
        migrations.CreateModel(
            name='Concept',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('identifier', models.TextField()),
                ('label', models.TextField()),
                ('synonyms', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ('parents', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ('attributes', models.JSONField(help_text="Pairs of a relation and its target's identifier.")),
                ('vocabulary', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='concepts', to='curation.vocabulary')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('read', 'Read a file'), ('suggest', 'Suggest for a paper'), ('describe', 'Look up new values'), ('retrain', 'Retrain'), ('refresh', "Renew waiting papers' suggestions"), ('compare', 'Compare methods'), ('define', 'Propose definitions'), ('relate', 'Find related papers'), ('leads', 'Find leads')], max_length=12)),
                ('subject', models.PositiveIntegerField(default=0, help_text='The id of the upload, paper or comparison.')),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=8)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('step', models.TextField(blank=True)),
                ('progress', models.FloatField(default=0)),
                ('error', models.TextField(blank=True)),
                ('worker', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(fields=['state', 'kind'], name='jobs_by_state')],
                'constraints': [models.UniqueConstraint(models.F('kind'), models.F('subject'), condition=models.Q(('state', 'queued')), name='queued_once')],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('held_until', models.DateTimeField()),
                ('seen', models.DateTimeField()),
                ('seconds', models.PositiveIntegerField(default=0)),
                ('skipped', models.BooleanField(default=False)),
                ('finished', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='curation.paper')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('paper', 'user'), name='one_assignment_per_person')],
            },
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('page', models.PositiveIntegerField(null=True)),
                ('text', models.TextField()),
                ('vector', pgvector.django.vector.VectorField(dimensions=384)),
                ('words', models.GeneratedField(db_persist=True, expression=django.contrib.postgres.search.SearchVector('text', config='english'), output_field=django.contrib.postgres.search.SearchVectorField())),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='curation.paper')),
            ],
            options={
                'indexes': [django.contrib.postgres.indexes.GinIndex(fields=['words'], name='passage_words'), pgvector.django.indexes.HnswIndex(fields=['vector'], name='passage_vectors', opclasses=['vector_cosine_ops'])],
            },
        ),
        migrations.AddConstraint(
            model_name='stage',
            constraint=models.UniqueConstraint(models.F('live'), condition=models.Q(('live', True)), name='one_live_stage'),
        ),
        migrations.AddIndex(
            model_name='term',
            index=django.contrib.postgres.indexes.GinIndex(django.contrib.postgres.indexes.OpClass('key', name='gin_trgm_ops'), name='term_key_trigrams'),
        ),
        migrations.AddIndex(
            model_name='term',
            index=django.contrib.postgres.indexes.GinIndex(fields=['lineage'], name='term_lineage'),
        ),
        migrations.AddConstraint(
            model_name='term',
            constraint=models.UniqueConstraint(fields=('key', 'property'), name='one_term_per_spelling'),
        ),
        migrations.AddIndex(
            model_name='stagenode',
            index=models.Index(fields=['stage', 'kind'], name='nodes_by_kind'),
        ),
        migrations.AddConstraint(
            model_name='result',
            constraint=models.CheckConstraint(condition=models.Q(('record', None), ('sample', None), _connector='XOR'), name='result_of_a_record_or_a_sample'),
        ),
        migrations.AddConstraint(
            model_name='annotation',
            constraint=models.UniqueConstraint(fields=('paper', 'term'), name='one_annotation_per_term'),
        ),
        migrations.AddConstraint(
            model_name='upload',
            constraint=models.UniqueConstraint(models.F('sha256'), condition=models.Q(('state', 'supplement'), _negated=True), name='one_upload_per_file'),
        ),
        migrations.AddIndex(
            model_name='paper',
            index=django.contrib.postgres.indexes.GinIndex(fields=['techniques'], name='paper_techniques'),
        ),
        migrations.AddConstraint(
            model_name='paper',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('doi'), condition=models.Q(('doi', ''), _negated=True), name='one_paper_per_doi'),
        ),
        migrations.RunSQL(APPEND_ONLY, "DROP FUNCTION keep_decision CASCADE"),
    ]
